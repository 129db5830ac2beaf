package dev.perceptron.internal.read.csv;

import dev.perceptron.data.Columns.Role;
import dev.perceptron.files.BadFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The role of each column of a training file, with the label's index and the columns dropped as identifiers or as
 * empty.
 */
record Roles(List<Role> byColumn, int label, List<Integer> identifiers, List<Integer> empty) {
    /**
     * Decides the roles from the profiles, without changing them. {@code gaps} has each column's number of missing
     * cells.
     */
    static Roles of(CsvHead head, NamedColumns named, List<ColumnProfile> profiles, long rows, long[] gaps)
            throws BadFileException {
        List<Role> roles = new ArrayList<>();
        List<Integer> identifiers = new ArrayList<>(named.identifiers), empty = new ArrayList<>();
        List<ColumnProfile> corrupt = new ArrayList<>();
        for (int c = 0; c < profiles.size(); c++) {
            ColumnProfile profile = profiles.get(c);
            ColumnVerdict verdict = profile.field.kind().isStored() ? profile.verdict(rows - gaps[c]) : null;
            roles.add(verdict == null ? Role.DROPPED : verdict.role);
            if (verdict == ColumnVerdict.CORRUPT_NUMBERS) {
                corrupt.add(profile);
            } else if (verdict == ColumnVerdict.EMPTY) {
                empty.add(c);
            } else if (verdict == ColumnVerdict.IDENTIFIER) {
                identifiers.add(c);
            }
        }
        refuse(head, corrupt);
        List<Integer> candidates = named.remaining();
        candidates.removeIf(c -> roles.get(c) != Role.NUMBER && roles.get(c) != Role.TEXT);
        int label = named.label >= 0
                ? named.label
                : LabelSearch.find(
                        head, candidates, rows, c -> profiles.get(c).classes(), c -> roles.get(c) == Role.TEXT);
        roles.set(label, Role.LABEL);
        return new Roles(roles, label, identifiers, empty);
    }

    /** Throws an error that lists these numeric columns with words in them, unless there are none. */
    static void refuse(CsvHead head, List<ColumnProfile> corrupt) throws BadFileException {
        if (!corrupt.isEmpty()) {
            throw head.error(
                    corrupt.stream().limit(20).map(ColumnProfile::firstWord).collect(Collectors.joining("; "))
                            + (corrupt.size() > 20 ? "; ..." : "")
                            + (corrupt.size() > 1 ? ", in columns that seem" : ", in a column that seems")
                            + " to hold numbers; correct it, or name the column in `text` or `ignore`");
        }
    }

    List<Integer> columnsOf(Role role) {
        return IntStream.range(0, byColumn.size())
                .filter(c -> byColumn.get(c) == role)
                .boxed()
                .toList();
    }

    /** Returns the notes on the dropped columns. */
    List<String> dropped(CsvHead head) {
        List<String> notes = new ArrayList<>();
        if (!identifiers.isEmpty()) {
            notes.add("dropped as an identifier: " + head.list(identifiers));
        }
        if (!empty.isEmpty()) {
            notes.add("dropped as empty: " + head.list(empty));
        }
        return notes;
    }
}
