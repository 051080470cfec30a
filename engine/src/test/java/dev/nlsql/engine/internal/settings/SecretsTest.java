package dev.nlsql.engine.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:postgresql://h/db?password=%s&ssl=true    | open;sesame-1 | jdbc:postgresql://h/db?password=***&ssl=true
            jdbc:h2:mem:db;PASSWORD=%s;MODE=MySQL          | open&sesame-1 | jdbc:h2:mem:db;PASSWORD=***;MODE=MySQL
            jdbc:db2://h/db:password=%s;user=ana;          | open&sesame-1 | jdbc:db2://h/db:password=***;user=ana;
            jdbc:duckdb:md:db?motherduck_token=%s          | open.sesame-1 | jdbc:duckdb:md:db?motherduck_token=***
            jdbc:mysql://ana:%s@h/db                       | open@sesame-1 | jdbc:mysql://ana:***@h/db
            jdbc:mysql://(host=h,password=%s)/db           | open;sesame-1 | jdbc:mysql://(host=h,password=***)/db
            jdbc:oracle:thin:ana/%s@h:1521/db              | open-sesame-1 | jdbc:oracle:thin:ana/***@h:1521/db
            jdbc:oracle:oci:ana/%s@db                      | open-sesame-1 | jdbc:oracle:oci:ana/***@db
            jdbc:sqlserver://h;password={%s};user=ana      | open;sesame-1 | jdbc:sqlserver://h;password=***};user=ana
            jdbc:sqlserver://h;password={%s}               | open}};sesame | jdbc:sqlserver://h;password=***}
            jdbc:sqlserver://h; password = %s;user=ana     | open sesame 1 | jdbc:sqlserver://h; password = ***;user=ana
            jdbc:sqlserver://h:1433;password=%s            | open@sesame-1 | jdbc:sqlserver://h:***
            jdbc:sqlserver://h:1433;password=%s            | o pen@sesame1 | jdbc:sqlserver://h:***
            """)
    void masksAPasswordInItsUrlAndOnItsOwn(String form, String password, String masked) {
        String url = form.replace("%s", password);
        Secrets secrets = Secrets.of(url);

        assertThat(secrets.mask("Cannot reach " + url)).isEqualTo("Cannot reach " + masked);
        assertThat(secrets.mask("Wrong password " + password.replace("}}", "}") + "."))
                .isEqualTo("Wrong password ***.");
    }
}
