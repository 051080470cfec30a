package dev.nlsql.catalog.internal.notes.merge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.catalog.internal.notes.store.CatalogFixtures;
import dev.nlsql.catalog.internal.notes.store.CatalogStore;
import dev.nlsql.catalog.internal.notes.store.FolderCatalogStore;
import dev.nlsql.catalog.internal.notes.yaml.CatalogContents;
import dev.nlsql.catalog.internal.schema.Column;
import dev.nlsql.catalog.internal.schema.DatabaseSchema;
import dev.nlsql.catalog.internal.schema.Keys;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.schema.TableName;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExportTest {
    @TempDir
    Path folder;

    @Test
    void aStartingPointHasABlankForEachTableAndColumn() throws Exception {
        assertThat(export("", CatalogFixtures.tables(List.of(), "public.orders id no"))
                        .notes()
                        .tables())
                .containsOnlyKeys("orders");
        assertThat(folder.resolve("tables/orders.yaml")).content().endsWith("""
                format: 1
                tables:
                  orders:
                    description:
                    columns:
                      id:
                      'no':
                """);
    }

    @Test
    void aColumnThatIsExplainedOrAViewsGetsNoBlank() throws Exception {
        List<Column> columns = Stream.of("id", "noted", "bare")
                .map(name -> new Column(name, "int", true, name.equals("noted") ? "A comment." : null, List.of(), true))
                .toList();
        Keys keys = new Keys(List.of("id"), List.of(), List.of());
        DatabaseSchema schema = new DatabaseSchema(Stream.of(Table.Kind.TABLE, Table.Kind.VIEW)
                .map(kind -> new Table(
                        new TableName("public", kind.label()), kind, null, columns, keys, false, false, List.of()))
                .toList());
        var tables = export("", new TableLookup(schema, schema, List.of("public")))
                .notes()
                .tables();
        assertThat(tables)
                .extractingByKeys("table", "view")
                .extracting(table -> table.columns().keySet())
                .containsExactly(Set.of("bare"), Set.of());
    }

    @Test
    void exportingInPlaceAddsOnlyWhatIsNew() throws Exception {
        String written = "tables:\n  Public.Orders:  # mine\n    columns:\n      ID: The number.\n";
        Files.writeString(folder.resolve("Mine.YML"), written);
        Files.writeString(folder.resolve("notes.txt"), "unrelated");
        TableLookup tables = CatalogFixtures.tables(List.of(), "public.orders id total");
        CatalogStore store = new FolderCatalogStore(folder);
        store.add(MergeSource.forExport(store.read(), tables), tables);
        assertThat(folder.resolve("Mine.YML")).content().isEqualTo(written + "      total:\n");
        assertThat(folder.resolve("notes.txt")).hasContent("unrelated");
        assertThat(store.add(MergeSource.forExport(store.read(), tables), tables))
                .isEmpty();
    }

    @Test
    void nothingOutOfScopeIsNamed() throws Exception {
        TableLookup tables = CatalogFixtures.tables(
                List.of("salaries", "vault.*", "public.staff.ssn", "public.staff.email"),
                "public.staff id ssn email",
                "public.shops id email",
                "public.salaries id bonus",
                "vault.shops id");
        CatalogContents exported = export("""
                # Mind the salaries.
                rules: [Never read SALARIES., Round money.]
                columns: {bonus: Extra., email: An address.}
                tables:
                  salaries: Pay.
                  vault.shops: Hidden twin.
                  dropped: Stale.
                  staff:
                    description: People.
                    rules: [Mask ssn., Count once.]
                    columns: {ssn: Secret., email: Private., id: Key.}
                metrics:
                  pay: {formula: sum(bonus), tables: salaries}
                  extra: {formula: sum(bonus)}
                joins:
                  - {table: salaries, columns: id, target: staff, target_columns: id}
                examples:
                  - {question: Who, sql: SELECT email FROM staff}
                  - {question: Which, sql: SELECT email FROM shops}
                """, tables);
        assertThat(String.join("\n", exported.texts().values())
                        + exported.texts().keySet())
                .doesNotContainIgnoringCase("salaries", "ssn", "bonus", "vault", "Private", "FROM staff", "twin")
                .contains("Round money.", "An address.", "Stale.", "People.", "Count once.", "Key.", "FROM shops");
    }

    @Test
    void oddNamesGetSafeFilesAndTheirOwnEntries() throws Exception {
        CatalogContents exported = export(
                "",
                CatalogFixtures.tables(
                        List.of(),
                        "public.../../x a",
                        "public.CON a",
                        "public.orders id ID",
                        "public.Orders a",
                        "public.订单 a",
                        "public.客户 a",
                        "other.a:b*? a",
                        "public." + "x".repeat(300) + " a"));
        assertThat(exported.texts().keySet())
                .allMatch(name -> name.matches("catalog.yaml|tables/\\w[\\w.-]{0,80}\\.yaml"))
                .doesNotContain("tables/CON.yaml");
        assertThat(exported.documents().stream().flatMap(document -> document.entries().stream()))
                .hasSize(8);
    }

    @Test
    void thousandsOfTablesShareFiles() throws Exception {
        String[] many =
                IntStream.range(0, 1_000).mapToObj(i -> "public.t" + i + " id").toArray(String[]::new);
        assertThat(export("", CatalogFixtures.tables(List.of(), many)).texts()).hasSize(21);
    }

    private CatalogContents export(String yaml, TableLookup tables) throws Exception {
        CatalogStore store = new FolderCatalogStore(folder);
        store.add(MergeSource.forExport(CatalogFixtures.contents(yaml), tables), tables);
        return store.read();
    }
}
