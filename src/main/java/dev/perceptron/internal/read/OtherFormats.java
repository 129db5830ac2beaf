package dev.perceptron.internal.read;

import dev.perceptron.files.BadFileException;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** Detects common unsupported formats, so that the error can say how to convert the file. */
final class OtherFormats {
    private OtherFormats() {}

    /** Throws if a file's head, given both as decoded text and as bytes, is in an unsupported format. */
    static void refuse(String name, String text, byte[] bytes) throws BadFileException {
        // This is long enough to include the name of a zip archive's first entry.
        String start = new String(bytes, 0, Math.min(100, bytes.length), StandardCharsets.ISO_8859_1);
        boolean isZip = start.startsWith("PK\u0003\u0004");
        String first = text.lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.startsWith("%"))
                .findFirst()
                .orElse("");
        String opening = first.substring(0, Math.min(first.length(), 40))
                .replace("\uFEFF", "")
                .toLowerCase(Locale.ROOT);
        String cause;
        if (opening.startsWith("<!doctype")
                || opening.startsWith("<html")
                || opening.startsWith("<head")
                || opening.startsWith("<?xml")) {
            cause = "this is a web page, not data; download the file itself";
        } else if (opening.startsWith("@relation")) {
            cause = "this is ARFF; for CSV, keep the lines below @data, or save it as CSV in Weka";
        } else if (opening.equals("{")
                || opening.equals("[")
                || opening.replace(" ", "").startsWith("{\"")
                || opening.startsWith("[{")) {
            cause =
                    "this is JSON or JSON Lines, perhaps a model; for CSV, use pandas.read_json(file, lines=True).to_csv(name, index=False)";
        } else if (start.startsWith("PAR1") && text.indexOf('\0') >= 0) {
            cause = "this is Parquet; for CSV, use pandas.read_parquet(file).to_csv(name, index=False)";
        } else if (isZip && start.contains(".npy")) {
            cause = start.matches("(?s).*(indices|row|offsets|coords)\\.npy.*")
                    ? "this is a SciPy sparse matrix; for LIBSVM, use sklearn.datasets.dump_svmlight_file(scipy.sparse.load_npz(file), y, name)"
                    : "this is a NumPy archive; unzip it, and give the features' .npy file, and the labels' with `labels FILE`";
        } else if (isZip || start.startsWith("\u00d0\u00cf\u0011\u00e0")) {
            cause = "this is an Excel spreadsheet or a zip archive; save it as CSV, or unpack it";
        } else if (text.indexOf('\0') >= 0) {
            cause =
                    "this is not IDX, NumPy, CSV or LIBSVM: it has zero bytes but no known header (UTF-16 without a mark needs `encoding UTF-16LE`)";
        } else {
            return;
        }
        throw new BadFileException(name, cause);
    }
}
