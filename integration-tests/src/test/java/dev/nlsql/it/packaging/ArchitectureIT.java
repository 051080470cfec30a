package dev.nlsql.it.packaging;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.simpleName;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the directions that docs/architecture.md describes. */
class ArchitectureIT {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.nlsql.example", "dev.nlsql.driver", "dev.nlsql.engine", "dev.nlsql.catalog");

    private static final List<String> MODULES = List.of("example", "driver", "engine", "catalog");

    /** Top to bottom. The classes directly in {@code internal} stand above them all. */
    private static final Map<String, List<String>> LAYERS = Map.of(
            "engine",
            List.of(
                    "analysis",
                    "journal",
                    "mining",
                    "exchange",
                    "ask",
                    "verify",
                    "compile",
                    "knowledge",
                    "check",
                    "warehouse",
                    "model",
                    "sql",
                    "settings",
                    "support"),
            "catalog",
            List.of("importer", "cache", "search", "sampling", "notes", "schema", "io"));

    @Test
    void aModuleUsesOnlyThoseBelowIt() {
        for (int i = 1; i < MODULES.size(); i++) {
            noClasses()
                    .that()
                    .resideInAPackage("dev.nlsql." + MODULES.get(i) + "..")
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(packages("dev.nlsql.", MODULES.subList(0, i)))
                    .check(PRODUCT);
        }
    }

    @ParameterizedTest
    @CsvSource({"engine", "catalog"})
    void aPackageUsesOnlyThoseBelowIt(String module) {
        String internal = "dev.nlsql." + module + ".internal";
        assertThat(PRODUCT.stream()
                        .filter(type -> type.getPackageName().startsWith(internal))
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .filter(use -> use.getTargetClass().getPackageName().startsWith(internal)))
                .isNotEmpty()
                .filteredOn(use -> layer(module, use.getTargetClass()) < layer(module, use.getOriginClass()))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"example", "driver"})
    void noPackagesUseEachOther(String module) {
        slices().matching("dev.nlsql." + module + ".internal.(*)..")
                .should()
                .beFreeOfCycles()
                .check(PRODUCT);
    }

    @Test
    void noSubpackagesOfALayerUseEachOther() {
        slices().matching("dev.nlsql.(*).internal.(*).(*)..")
                .should()
                .beFreeOfCycles()
                .check(PRODUCT);
    }

    @Test
    void noTwoClassesHaveTheSameFileName() {
        assertThat(PRODUCT.stream()
                        .filter(type ->
                                type.isTopLevelClass() && !type.getSimpleName().equals("package-info"))
                        .map(JavaClass::getSimpleName))
                .doesNotHaveDuplicates();
    }

    /** But for scoring, which looks inside by its nature, and the one reader of properties files. */
    @Test
    void theFrontEndsUseOnlyJdbcAndThePublicApi() {
        noClasses()
                .that()
                .resideInAPackage("dev.nlsql.example..")
                .and()
                .resideOutsideOfPackage("dev.nlsql.example.internal.eval")
                .should()
                .dependOnClassesThat(resideInAnyPackage(
                                "dev.nlsql.driver.internal..", "dev.nlsql.engine.internal..", "dev.nlsql.catalog..")
                        .and(not(simpleName("PropertiesFile"))))
                .check(PRODUCT);
    }

    @ParameterizedTest
    @CsvSource({
        "org.apache.calcite, check.calcite",
        "dev.langchain4j, model.hosted",
        "de.kherud.llama, model.local",
        "net.sf.jsqlparser, mining.parse",
        "io.opentelemetry, journal.trace",
        "io.modelcontextprotocol, analysis.report",
        "org.knowm.xchart, analysis.chart",
        "com.zaxxer.hikari, warehouse.pool"
    })
    void aLibraryStaysInItsPackage(String library, String home) {
        assertThat(PRODUCT.stream()
                        .filter(type -> type.getPackageName().startsWith("dev.nlsql.engine"))
                        .filter(type -> type.getDirectDependenciesFromSelf().stream()
                                .anyMatch(use -> use.getTargetClass().getName().contains(library)))
                        .map(JavaClass::getPackageName))
                .containsOnly("dev.nlsql.engine.internal." + home);
    }

    private static int layer(String module, JavaClass type) {
        List<String> parts = List.of(type.getPackageName().split("\\."));
        if (parts.size() == 4) {
            return -1;
        }
        assertThat(LAYERS.get(module)).as("the layers of " + module).contains(parts.get(4));
        return LAYERS.get(module).indexOf(parts.get(4));
    }

    private static String[] packages(String prefix, List<String> names) {
        return names.stream().map(name -> prefix + name + "..").toArray(String[]::new);
    }
}
