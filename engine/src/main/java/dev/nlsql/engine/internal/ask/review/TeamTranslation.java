package dev.nlsql.engine.internal.ask.review;

import com.google.common.base.Strings;
import com.google.common.collect.Sets;
import dev.nlsql.catalog.internal.io.Sha256;
import dev.nlsql.catalog.internal.notes.QuestionText;
import dev.nlsql.engine.internal.ask.question.Question;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One SQL that logins of one tenant get for a question.
 *
 * @param days on how many days it was asked for
 * @param lastDay the last of them, as days since 1970
 */
public record TeamTranslation(
        Question question,
        String sql,
        @Nullable Double confidence,
        @Nullable String identity,
        Set<String> logins,
        int days,
        long lastDay) {
    /** The id changes with the SQL, so that a curator approves or rejects exactly what they have read. */
    public String id() {
        String content = String.join("\0", QuestionText.key(question.steps()), sql, Strings.nullToEmpty(identity));
        return Sha256.hex(content).substring(0, 16);
    }

    TeamTranslation plus(TeamTranslation same) {
        return new TeamTranslation(
                question,
                sql,
                confidence,
                identity,
                Sets.union(logins, same.logins).immutableCopy(),
                Math.max(days, same.days),
                Math.max(lastDay, same.lastDay));
    }
}
