package dev.perceptron.spark;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.ml.util.SchemaUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Spark's syntax for column names: {@code a.b} is a field of a struct, and {@code `a.b`} is a name with a dot. */
final class ColumnNames {
    private static final Pattern QUOTED = Pattern.compile("`((?:[^`]|``)*)`");

    private ColumnNames() {}

    /** Finds a column as a query would. {@code schema.apply} knows only the exact names at the top level. */
    static StructField field(StructType schema, String name) {
        return SchemaUtils.getSchemaField(schema, name);
    }

    static String quoted(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    /** Removes the backticks from each quoted part of a name. */
    static String unquoted(String name) {
        return QUOTED.matcher(name)
                .replaceAll(part -> Matcher.quoteReplacement(part.group(1).replace("``", "`")));
    }

    /**
     * Returns a key for comparing column names: the name in lower case, unless {@code spark.sql.caseSensitive} is on.
     */
    static String key(String name) {
        return SQLConf.get().caseSensitiveAnalysis() ? name : name.toLowerCase(Locale.ROOT);
    }
}
