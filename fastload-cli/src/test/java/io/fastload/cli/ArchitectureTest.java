package io.fastload.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The direction of imports, where Maven's modules do not already guard it. docs/architecture.md gives the reasons. */
class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("fastload-compat"))
            .importPackages("io.fastload");

    @Test
    void noPackagesFormACycle() {
        slices().assignedFrom(new SliceAssignment() {
                    /** A package and the {@code internal} one just under it are one, split only by what is promised. */
                    @Override
                    public SliceIdentifier getIdentifierOf(JavaClass type) {
                        return SliceIdentifier.of(type.getPackageName().replaceFirst("\\.internal$", ""));
                    }

                    @Override
                    public String getDescription() {
                        return "packages";
                    }
                })
                .should()
                .beFreeOfCycles()
                .check(PRODUCT);
    }

    @Test
    void tasksKnowNoEngine() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "..mr.internal.task",
                        "..mr.internal.map",
                        "..mr.internal.sort",
                        "..mr.internal.write",
                        "..sst.internal.store..",
                        "..sst.internal.stores..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.apache.hadoop.mapred..", "org.apache.hadoop.mapreduce..", "org.apache.hadoop.io..")
                .check(PRODUCT);
    }

    @Test
    void hadoopsPrivateShuffleClassesStayInOnePackage() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..mr.shuffle")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "org.apache.hadoop.(mapreduce.task.reduce.*|mapred.(MapOutputCollector|ShuffleConsumerPlugin|RawKeyValueIterator|MapTask|ReduceTask|Task|MapOutputFile)(\\$.*)?)")
                .check(PRODUCT);
    }

    /** The exception is {@code KvrocksTarget}, which adapts programs that were written against release 0.1. */
    @Test
    void onlyTheRegistrationNamesAnImplementation() {
        for (String implementation : List.of(
                "stores.kvrocks",
                "engines.mapreduce",
                "sources.hive",
                "sources.files",
                "sources.lake",
                "agents.builtin",
                "agents.kvrocks")) {
            noClasses()
                    .that()
                    .resideOutsideOfPackages(
                            "..internal." + implementation + "..",
                            "..internal." + implementation.replaceFirst("\\..*", ""))
                    .and()
                    .doNotHaveSimpleName("KvrocksTarget")
                    .should()
                    .dependOnClassesThat()
                    .resideInAPackage("..internal." + implementation + "..")
                    .check(PRODUCT);
        }
    }

    @Test
    void everyPackageSaysWhatItIsFor() throws IOException {
        Set<String> described = new HashSet<>();
        try (Stream<Path> modules = Stream.concat(Files.list(Path.of("..")), Files.list(Path.of("../plugins")))) {
            for (Path sources : modules.map(module -> module.resolve("src/main/java"))
                    .filter(Files::isDirectory)
                    .toList()) {
                try (Stream<Path> files = Files.walk(sources)) {
                    files.filter(file -> file.endsWith("package-info.java"))
                            .forEach(file -> described.add(sources.relativize(file.getParent())
                                    .toString()
                                    .replace('/', '.')));
                }
            }
        }
        assertThat(PRODUCT.stream().map(JavaClass::getPackageName).distinct())
                .contains("io.fastload.rules", "io.fastload.cli.console")
                .isSubsetOf(described);
    }
}
