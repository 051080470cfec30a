package dev.nlsql.it.packaging;

import static dev.nlsql.it.support.Results.table;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.driver.NlsqlDataSource;
import dev.nlsql.driver.NlsqlDriver;
import dev.nlsql.driver.PlainUrlDriver;
import dev.nlsql.it.support.ClientProcess;
import dev.nlsql.it.support.Project;
import dev.nlsql.it.support.Results;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.TestPostgres;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.PGConnection;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** nlsql-jdbc.jar as hosts meet it: beside their own libraries, in a class loader of its own, and in a real client. */
class DriverJarIT {
    private static final TestPostgres DB =
            TestPostgres.create("CREATE TABLE pets (name text); INSERT INTO pets VALUES ('Rex')");
    private static final Path VENDOR_JAR = Project.locationOf(PGConnection.class);

    /** The libraries of which driver/pom.xml leaves parts out. Others name classes that they can do without. */
    private static final Pattern TRIMMED = Pattern.compile(String.join(
            "|",
            "com/google/(common|thirdparty)/",
            "dev/langchain4j/",
            "io/modelcontextprotocol/",
            "io/opentelemetry/(sdk|exporter/internal/otlp)/(logs|metrics)/",
            "org/apache/calcite/sql/",
            "org/apache/commons/(codec|io|lang3|math3|text)/",
            "org/apache/lucene/(analysis|document|geo|search)/",
            "org/(codehaus/janino|hipparchus|tartarus)/"));

    @Test
    void holdsNothingThatAHostCouldAlsoHave() throws IOException {
        try (JarFile jar = new JarFile(Project.DRIVER_JAR.toFile())) {
            List<String> files = jar.stream()
                    .filter(entry -> !entry.isDirectory())
                    .map(JarEntry::getName)
                    .toList();
            String ours = "dev/nlsql/.*|de/kherud/llama/.*";
            String services = "META-INF/services/(dev\\.nlsql\\..*|java\\.sql\\.Driver)";
            String papers = "META-INF/(MANIFEST.MF|nlsql/maven/.*|[\\w-]*(LICENSE|NOTICE|THIRD-PARTY)(\\.txt)?)";
            assertThat(files)
                    .filteredOn(name -> !name.matches(String.join("|", ours, services, papers)))
                    .isEmpty();
            assertThat(files)
                    .contains("META-INF/LICENSE", "META-INF/NOTICE", "de/kherud/llama/Linux/x86_64/libjllama.so")
                    .noneMatch(name -> name.contains("org/postgresql") || name.contains("LangChain4jModel"));
            assertThat(jar.getInputStream(jar.getEntry("META-INF/services/java.sql.Driver")))
                    .asString(UTF_8)
                    .isEqualToIgnoringNewLines(NlsqlDriver.class.getName());
        }
    }

    @Test
    void isUnderFiftyMegabytes() throws IOException {
        assertThat(Files.size(Project.DRIVER_JAR)).isLessThan(50_000_000);
    }

    /** A class file names each class that it uses, in its code or in a string, and so does the file of a service. */
    @Test
    void holdsEveryClassThatItsOwnLeadTo() throws IOException {
        Pattern className = Pattern.compile("dev[/.]nlsql[/.]shaded([/.][a-z]\\w*)+[/.][A-Z][\\w$]*");
        try (JarFile jar = new JarFile(Project.DRIVER_JAR.toFile())) {
            Deque<String> pending = jar.stream()
                    .map(JarEntry::getName)
                    .filter(name -> name.matches("dev/nlsql/(?!shaded/).*\\.class|META-INF/services/.+"))
                    .collect(Collectors.toCollection(ArrayDeque::new));
            Set<String> used = new HashSet<>();
            List<String> missing = new ArrayList<>();
            while (!pending.isEmpty()) {
                String name = pending.pop();
                JarEntry entry = jar.getJarEntry(name);
                if (entry == null) {
                    missing.add(name);
                    continue;
                }
                className
                        .matcher(new String(jar.getInputStream(entry).readAllBytes(), StandardCharsets.ISO_8859_1))
                        .results()
                        .map(match -> match.group().replace('.', '/') + ".class")
                        .filter(used::add)
                        .forEach(pending::add);
            }
            assertThat(used).anyMatch(name -> name.contains("PorterStemFilter"));
            assertThat(missing).filteredOn(TRIMMED.asPredicate()).isEmpty();
        }
    }

    @Test
    void loadsNoLibraryForPlainSqlThroughAnyEntryPoint() throws Exception {
        List<String> loaded = new CopyOnWriteArrayList<>();
        URL[] jars = {Project.DRIVER_JAR.toUri().toURL(), VENDOR_JAR.toUri().toURL()};
        try (URLClassLoader loader = new URLClassLoader(jars, ClassLoader.getPlatformClassLoader()) {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                loaded.add(name);
                return super.findClass(name);
            }
        }) {
            String options = "&nlsql.model=openai:any&nlsql.columns=checks";
            Driver prefixed = driver(loader, NlsqlDriver.class);
            prefixed.getPropertyInfo(DB.nlsqlUrl(), null);
            runPlainSql(prefixed.connect(DB.nlsqlUrl() + options, null));
            runPlainSql(driver(loader, PlainUrlDriver.class).connect(DB.url() + options, null));
            DataSource source = (DataSource) loader.loadClass(NlsqlDataSource.class.getName())
                    .getConstructor(DataSource.class)
                    .newInstance(new DriverManagerDataSource(DB.url()));
            runPlainSql(source.getConnection());

            assertThat(loaded)
                    .anyMatch(name -> name.endsWith(".ResultSetWrapper"))
                    .noneMatch(name -> name.matches("(dev\\.nlsql\\.shaded|de\\.kherud)\\..*"));
        }
    }

    private static void runPlainSql(Connection connection) throws SQLException {
        try (connection;
                PreparedStatement query =
                        connection.prepareStatement("SELECT (name) AS ask FROM pets WHERE name <> ?")) {
            assertThat(table(connection, "SELECT name FROM pets")).containsExactly("name", "Rex");
            query.setString(1, "Tom");
            assertThat(Results.rows(query.executeQuery())).containsExactly("Rex");
        }
    }

    private static Driver driver(ClassLoader loader, Class<? extends Driver> type) throws ReflectiveOperationException {
        return (Driver) loader.loadClass(type.getName()).getConstructor().newInstance();
    }

    /** A host that has the same libraries, or another copy of the driver, offers their services to the context loader. */
    @Test
    void answersWhenTheContextLoaderHoldsAnotherCopy() throws Exception {
        URL[] jars = {Project.DRIVER_JAR.toUri().toURL(), VENDOR_JAR.toUri().toURL()};
        try (ScriptedModel model = new ScriptedModel().reply("SELECT name FROM pets");
                URLClassLoader loader = new URLClassLoader(jars, ClassLoader.getPlatformClassLoader())) {
            Driver driver = driver(loader, NlsqlDriver.class);
            try (Connection connection =
                    driver.connect(DB.nlsqlUrl() + "&nlsql.columns=checks&" + model.urlOptions(), null)) {
                assertThat(table(connection, "ASK 'which pets'")).endsWith("Rex | guard,calcite,warehouse");
            }
        }
    }

    @Test
    void registersNoOtherDriver() throws SQLException {
        try (Connection connection = DB.nlsql()) {
            assertThat(table(connection, "NLSQL CHECK 'SELECT name FROM pets'").get(1))
                    .contains("calcite");
        }
        assertThat(DriverManager.drivers())
                .noneMatch(driver -> driver.getClass().getName().contains("calcite"));
    }

    @Test
    void sqllineRunsPlainSqlAndAQuestion(@TempDir Path folder) throws Exception {
        List<String> classPath = new ArrayList<>(List.of(Project.DRIVER_JAR.toString(), VENDOR_JAR.toString()));
        classPath.addAll(ClientProcess.jars("sqlline|jline|jansi|jna"));
        Path script = Files.writeString(folder.resolve("script.sql"), """
                SELECT 6 * 7 AS plain;
                ASK 'what''s my pet called; any idea?';
                SELECT upper(name) AS loud FROM (ASK 'what''s my pet called; any idea?') pet;
                """);
        try (ScriptedModel model = new ScriptedModel().reply("SELECT name FROM pets")) {
            ClientProcess sqlline = ClientProcess.java(
                    folder,
                    classPath,
                    "-Dslf4j.provider=the.hosts.OwnProvider",
                    "sqlline.SqlLine",
                    "-u",
                    "jdbc:nlsql:" + DB.address() + "?" + model.urlOptions(),
                    "-n",
                    DB.user(),
                    "-p",
                    DB.password(),
                    "--outputformat=csv",
                    "--run=" + script);
            assertThat(model.prompts()).singleElement().asString().contains("what's my pet called; any idea?");
            assertThat(sqlline.out())
                    .contains(
                            "'42'", "'name','nlsql_sql','nlsql_explanation'", "'Rex','SELECT name FROM pets'", "'REX'");
            assertThat(sqlline.err()).doesNotContain("SLF4J", "Exception", "at dev.nlsql");
        }
    }
}
