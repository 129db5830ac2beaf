package dev.perceptron;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import com.tngtech.archunit.library.dependencies.SlicesRuleDefinition;
import dev.perceptron.data.Columns;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** Dependencies point down this list, and never sideways within a line. */
    private static final List<String> LAYERS = List.of(
            "cli",
            "plot onnx",
            "files",
            "learn",
            "data simd",
            "file",
            "csv libsvm arrays",
            "read",
            "train",
            "cluster",
            "epochs",
            "model",
            "score",
            "features",
            "rows",
            "vector",
            "parallel front");

    private static final JavaClasses CLASSES = new ClassFileImporter().importPath("target/classes");

    private static String job(JavaClass type) {
        return type.getPackageName().replaceFirst(".*\\.", "");
    }

    private static int layer(JavaClass type) {
        return IntStream.range(0, LAYERS.size())
                .filter(i -> List.of(LAYERS.get(i).split(" ", -1)).contains(job(type)))
                .findFirst()
                .orElseThrow();
    }

    private static boolean isInternal(JavaClass type) {
        return type.getPackageName().contains(".internal.");
    }

    /** Returns the top-level class, or the sealed type of which that is a case. */
    private static Class<?> family(Class<?> type) {
        return Stream.concat(
                        Stream.ofNullable(type.getEnclosingClass()),
                        Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
                                .filter(Class::isSealed)
                                .filter(parent -> parent.getPackageName().equals(type.getPackageName())))
                .findFirst()
                .<Class<?>>map(ArchitectureTest::family)
                .orElse(type);
    }

    private static boolean isPlainValue(Class<?> type) {
        return type.isEnum()
                || (type.isInterface() && !type.isSealed())
                || type.isRecord()
                || Exception.class.isAssignableFrom(type)
                || family(type) == Columns.class;
    }

    @Test
    void dependenciesPointDownOrToAPlainExportedValue() {
        assertTrue(CLASSES.size() > 100);
        for (JavaClass from : CLASSES) {
            for (Dependency dependency : from.getDirectDependenciesFromSelf()) {
                JavaClass to = dependency.getTargetClass().getBaseComponentType();
                boolean isFrontEnd = job(from).matches("cli|plot");
                if (to.getPackageName().startsWith("dev.perceptron") && !job(to).equals(job(from))) {
                    assertTrue(
                            layer(to) > layer(from)
                                    || (isInternal(from) && !isInternal(to) && isPlainValue(to.reflect())),
                            dependency.getDescription());
                    assertFalse(isFrontEnd && isInternal(to), dependency.getDescription());
                }
                assertFalse(
                        to.getPackageName().equals("jdk.incubator.vector")
                                && !job(from).equals("vector"),
                        dependency.getDescription());
                assertFalse(
                        !job(from).equals("cli")
                                && dependency.getDescription().matches(".*java.lang.System.(out|err|exit).*"),
                        dependency.getDescription());
            }
        }
    }

    @Test
    void classesFormNoCycles() {
        SlicesRuleDefinition.slices()
                .assignedFrom(new SliceAssignment() {
                    @Override
                    public SliceIdentifier getIdentifierOf(JavaClass type) {
                        return type.getPackageName().startsWith("dev.perceptron")
                                ? SliceIdentifier.of(
                                        family(type.getBaseComponentType().reflect())
                                                .getName())
                                : SliceIdentifier.ignore();
                    }

                    @Override
                    public String getDescription() {
                        return "classes";
                    }
                })
                .should()
                .beFreeOfCycles()
                .check(CLASSES);
    }

    /** Returns the signature of every public member of the exported packages, without the usual package names. */
    private static Set<String> api() {
        return CLASSES.stream()
                .filter(type -> !isInternal(type) && !job(type).matches("cli|plot|onnx"))
                .map(JavaClass::reflect)
                .filter(type -> Modifier.isPublic(type.getModifiers()))
                .flatMap(type -> Stream.of(
                                Stream.of(type.getMethods()).map(Method::toGenericString),
                                Stream.of(type.getConstructors()).map(Constructor::toGenericString),
                                Stream.of(type.getFields()).map(Field::toGenericString))
                        .flatMap(signatures -> signatures))
                .map(signature -> signature.replaceAll(
                        "\\b(public|final|abstract) |dev\\.perceptron\\.|java\\.\\w+\\.(function\\.|file\\.|charset\\.)?",
                        ""))
                .collect(Collectors.toSet());
    }

    @Test
    void theApiShowsNothingInternal() {
        assertEquals(
                List.of(),
                api().stream()
                        .filter(signature -> signature.contains("internal."))
                        .toList());
    }

    /** Each release adds a list of its supported signatures to the folder. */
    @Test
    void everyReleasedSignatureStillExists() throws IOException {
        List<String> missing = new ArrayList<>();
        try (Stream<Path> releases = Files.list(Path.of("src/test/resources/api"))) {
            for (Path release : releases.toList()) {
                missing.addAll(Files.readAllLines(release));
            }
        }
        assertTrue(missing.size() > 100);
        missing.removeAll(api());
        assertEquals(List.of(), missing);
    }
}
