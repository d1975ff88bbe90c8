package io.fastload.it.console;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium. It finds controls by the words that a person sees, and works them by the keyboard alone. */
final class Browser implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("patience", 90));

    private final ChromeDriver driver = new ChromeDriver(
            new ChromeDriverService.Builder()
                    .usingDriverExecutable(onPath("chromedriver").orElseThrow())
                    .build(),
            new ChromeOptions()
                    .setBinary(onPath("chromium").orElseThrow())
                    .addArguments(
                            "--headless",
                            "--no-sandbox",
                            "--disable-gpu",
                            "--disable-dev-shm-usage",
                            "--window-size=1400,1000",
                            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"));

    static boolean isInstalled() {
        return onPath("chromium").isPresent() && onPath("chromedriver").isPresent();
    }

    void open(URI url) {
        driver.get(url.toString());
    }

    void type(String label, String text) {
        eventually(() -> fieldOf(label).sendKeys(Keys.chord(Keys.CONTROL, "a"), Keys.DELETE, text));
    }

    void choose(String label, String option) {
        eventually(() -> {
            fieldOf(label).findElement(By.xpath("option[.='" + option + "']"));
            fieldOf(label).sendKeys(option);
        });
    }

    /** A button or a link, in the dialog if one is open. */
    void press(String text) {
        eventually(() -> driver.findElement(By.xpath(
                        "(//dialog | //body[not(dialog)])//*[not(@aria-busy)][self::a or self::button or self::summary][normalize-space()='"
                                + text + "']"))
                .sendKeys(Keys.ENTER));
    }

    void sees(String selector, String... texts) {
        eventually(() -> assertThat(driver.findElements(By.cssSelector(selector)).stream()
                        .map(each -> each.getDomAttribute("data-editor") != null
                                ? (String) driver.executeScript("return ace.edit(arguments[0]).getValue()", each)
                                : Set.of("textarea", "input").contains(each.getTagName())
                                        ? each.getDomProperty("value")
                                        : each.getText())
                        .collect(joining("\n")))
                .contains(texts));
    }

    void seesBeside(String label, String problem) {
        eventually(() -> assertThat(driver.findElement(By.id(fieldOf(label).getDomAttribute("id") + "-problem"))
                        .getText())
                .contains(problem));
    }

    void seesIn(String label, String text) {
        eventually(() -> assertThat(fieldOf(label).getDomProperty("value")).isEqualTo(text));
    }

    void seesNo(String selector) {
        eventually(() -> assertThat(count(selector)).as(selector).isZero());
    }

    /** Pastes over all that the YAML editor has. */
    void paste(String text) {
        eventually(() -> driver.findElement(By.cssSelector("[data-editor] .ace_scroller"))
                .sendKeys(Keys.ENTER));
        driver.switchTo().activeElement().sendKeys(Keys.chord(Keys.CONTROL, "a"));
        driver.executeCdpCommand("Input.insertText", Map.of("text", text));
    }

    /** A box or a radio button, by the start of its label. */
    void tick(String label) {
        eventually(() -> driver.findElement(By.xpath("//label[starts-with(normalize-space(), '" + label + "')]/input"))
                .sendKeys(Keys.SPACE));
    }

    void upload(String label, Path file) {
        eventually(() -> fieldOf(label).sendKeys(file.toString()));
    }

    /** A button in the row of a table that has some text. */
    void pressIn(String row, String text) {
        eventually(() -> driver.findElement(By.xpath("//tr[contains(., '" + row + "')]//button[.='" + text + "']"))
                .sendKeys(Keys.ENTER));
    }

    /** By script, since the order in which a date is typed depends on the browser's language. */
    void pickDate(String label, String date) {
        eventually(() -> driver.executeScript(
                "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('change'))",
                driver.findElement(By.cssSelector("[aria-label='" + label + "']:not([hidden])")),
                date));
    }

    void escape() {
        driver.switchTo().activeElement().sendKeys(Keys.ESCAPE);
    }

    void setOffline(boolean offline) {
        driver.executeCdpCommand("Network.enable", Map.of());
        driver.executeCdpCommand(
                "Network.emulateNetworkConditions",
                Map.of("offline", offline, "latency", 0, "downloadThroughput", -1, "uploadThroughput", -1));
    }

    /** Returns the handle of the tab that it leaves. */
    String newTab() {
        String left = driver.getWindowHandle();
        driver.switchTo().newWindow(WindowType.TAB);
        return left;
    }

    void toTab(String handle) {
        driver.switchTo().window(handle);
    }

    void signIn(String name, String token) {
        type("Your name", name);
        type("Token", token + "\n");
        sees("#account", name);
    }

    /** Checks that the page fits a wide window and a narrow one. With FASTLOAD_SCREENSHOTS, it leaves a picture of each in that folder. */
    void fits(String name) throws IOException {
        for (int width : List.of(420, 1400)) {
            driver.executeCdpCommand(
                    "Emulation.setDeviceMetricsOverride",
                    Map.of("width", width, "height", 1000, "deviceScaleFactor", 1, "mobile", false));
            eventually(() -> assertThat(
                            driver.executeScript(
                                    "return [document.documentElement, ...document.querySelectorAll('main .scroll')].filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.innerText.slice(0, 80))"))
                    .as("what is too wide for %s pixels", width)
                    .isEqualTo(List.of()));
            if (System.getenv("FASTLOAD_SCREENSHOTS") != null) {
                Object height = driver.executeScript("return document.documentElement.scrollHeight");
                driver.executeCdpCommand(
                        "Emulation.setDeviceMetricsOverride",
                        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
                driver.executeAsyncScript("setTimeout(arguments[0], 300)");
                Files.write(
                        Path.of(System.getenv("FASTLOAD_SCREENSHOTS"), name + "-" + width + ".png"),
                        driver.getScreenshotAs(OutputType.BYTES));
            }
        }
    }

    int count(String selector) {
        return driver.findElements(By.cssSelector(selector)).size();
    }

    /** What scripts threw, and what the page's policy refused. */
    List<String> errors() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .filter(message -> !message.matches(".*/api/.*Failed to load resource.*"))
                .toList();
    }

    @Override
    public void close() {
        driver.quit();
    }

    private WebElement fieldOf(String label) {
        return driver.findElement(By.xpath("//*[@id=//label[.='" + label + "']/@for]"));
    }

    private void eventually(Runnable step) {
        try {
            await().atMost(PATIENCE)
                    .pollDelay(Duration.ZERO)
                    .pollInSameThread()
                    .ignoreExceptionsInstanceOf(WebDriverException.class)
                    .untilAsserted(step::run);
        } catch (org.awaitility.core.ConditionTimeoutException e) {
            throw new AssertionError(driver.findElement(By.tagName("body")).getText() + "\n" + errors(), e);
        }
    }

    private static Optional<File> onPath(String program) {
        return Splitter.on(File.pathSeparator)
                .splitToStream(System.getenv("PATH"))
                .map(folder -> new File(folder, program))
                .filter(File::canExecute)
                .findFirst();
    }
}
