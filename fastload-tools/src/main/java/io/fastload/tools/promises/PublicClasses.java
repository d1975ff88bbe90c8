package io.fastload.tools.promises;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.filter.JavadocLikePackageFilter;
import japicmp.model.AccessModifier;
import japicmp.model.JApiBehavior;
import japicmp.model.JApiChangeStatus;
import japicmp.model.JApiClass;
import japicmp.model.JApiCompatibility;
import japicmp.model.JApiHasAccessModifier;
import japicmp.model.JApiParameter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import javassist.CtClass;
import javassist.Modifier;
import javassist.NotFoundException;

/**
 * Code that was written against the release still compiles and links, as japicmp judges it. All modules are compared
 * together, so a class may move between them. Packages named {@code internal} are exempt.
 */
final class PublicClasses implements Promise {
    @Override
    public String subject() {
        return "public classes";
    }

    @Override
    public Verdict check(Installation release, Installation current) throws IOException {
        return compare(release.classPath(), current.classPath());
    }

    static Verdict compare(List<Path> released, List<Path> current) {
        JarArchiveComparatorOptions options = new JarArchiveComparatorOptions();
        options.setAccessModifier(AccessModifier.PROTECTED);
        // Some extend classes that only a cluster has, such as Spark's, and so cannot be loaded.
        options.getFilters().getExcludes().add(new JavadocLikePackageFilter("*.internal", false));
        options.setClassPathMode(JarArchiveComparatorOptions.ClassPathMode.TWO_SEPARATE_CLASSPATHS);
        options.setOldClassPath(released.stream().map(Path::toString).toList());
        options.setNewClassPath(current.stream().map(Path::toString).toList());
        List<JApiClass> classes = new JarArchiveComparator(options)
                .compare(ownJars(released), ownJars(current)).stream()
                        .filter(PublicClasses::isPromised)
                        .toList();
        return new Verdict(
                classes.size(),
                classes.stream().flatMap(type -> breaches(type).stream()).toList());
    }

    private static List<JApiCmpArchive> ownJars(List<Path> classPath) {
        return classPath.stream()
                .filter(jar -> jar.getFileName().toString().startsWith("fastload-"))
                .map(jar -> new JApiCmpArchive(jar.toFile(), "1"))
                .toList();
    }

    private static boolean isPromised(JApiClass type) {
        return type.getOldClass().filter(PublicClasses::canBeNamed).isPresent()
                && !Iterables.contains(Splitter.on('.').split(type.getFullyQualifiedName()), "internal");
    }

    private static List<String> breaches(JApiClass type) {
        String name = type.getFullyQualifiedName();
        if (type.getChangeStatus() == JApiChangeStatus.REMOVED) {
            return List.of(name + " is gone");
        }
        List<String> breaches = new ArrayList<>();
        note(name, type, breaches);
        note(name, type.getSuperclass(), breaches);
        type.getInterfaces().forEach(each -> note(name + " as " + each.getFullyQualifiedName(), each, breaches));
        type.getFields().forEach(field -> note(name + "." + field.getName(), field, breaches));
        type.getConstructors().forEach(each -> note("new " + name + parameters(each), each, breaches));
        type.getMethods().forEach(each -> note(name + "." + each.getName() + parameters(each), each, breaches));
        return breaches;
    }

    private static String parameters(JApiBehavior method) {
        return method.getParameters().stream().map(JApiParameter::getType).collect(Collectors.joining(", ", "(", ")"));
    }

    private static void note(String name, JApiCompatibility part, List<String> breaches) {
        // japicmp also reports on a public class's package-private members, which no caller can have used.
        if (part instanceof JApiHasAccessModifier member
                && member.getAccessModifier().getOldModifier().equals(Optional.of(AccessModifier.PACKAGE_PROTECTED))) {
            return;
        }
        part.getCompatibilityChanges().stream()
                .filter(change -> !change.isBinaryCompatible() || !change.isSourceCompatible())
                .forEach(change -> breaches.add(name + ": " + change.getType()));
    }

    /** A member of an interface is public even if the interface is not, and no other package can name it then. */
    private static boolean canBeNamed(CtClass type) {
        try {
            CtClass outer = type.getDeclaringClass();
            return outer == null
                    || (!Modifier.isPackage(outer.getModifiers())
                            && !Modifier.isPrivate(outer.getModifiers())
                            && canBeNamed(outer));
        } catch (NotFoundException e) {
            throw new IllegalStateException("cannot find the class around " + type.getName(), e);
        }
    }
}
