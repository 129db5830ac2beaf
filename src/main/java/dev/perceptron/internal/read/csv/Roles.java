package dev.perceptron.internal.read.csv;

import dev.perceptron.data.Columns.Role;
import dev.perceptron.files.BadFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** What each column of a training file is for, and why some are dropped. */
record Roles(List<Role> byColumn, int label, List<Integer> identifiers, List<Integer> empty) {
    /** Decides from the profiles alone, and changes none of them. Each column has some {@code gaps} among the {@code rows}. */
    static Roles of(CsvHead head, NamedColumns named, List<ColumnProfile> profiles, long rows, long[] gaps)
            throws BadFileException {
        List<Role> roles = new ArrayList<>();
        List<Integer> identifiers = new ArrayList<>(named.identifiers), empty = new ArrayList<>();
        List<ColumnProfile> spoiled = new ArrayList<>();
        for (int c = 0; c < profiles.size(); c++) {
            ColumnVerdict verdict =
                    profiles.get(c).field.kind().isStored() ? profiles.get(c).verdict(rows - gaps[c]) : null;
            roles.add(
                    verdict == null
                            ? Role.DROPPED
                            : switch (verdict) {
                                case NUMBERS -> Role.NUMBER;
                                case TEXT -> Role.TEXT;
                                case WORDS -> Role.WORDS;
                                case TIMES -> Role.TIME;
                                case EMPTY, IDENTIFIER, SPOILED -> Role.DROPPED;
                            });
            if (verdict == ColumnVerdict.SPOILED) {
                spoiled.add(profiles.get(c));
            } else if (verdict == ColumnVerdict.EMPTY || verdict == ColumnVerdict.IDENTIFIER) {
                (verdict == ColumnVerdict.EMPTY ? empty : identifiers).add(c);
            }
        }
        refuse(head, spoiled);
        List<Integer> candidates = named.remaining();
        candidates.removeIf(c -> roles.get(c) != Role.NUMBER && roles.get(c) != Role.TEXT);
        int label = named.label >= 0
                ? named.label
                : LabelSearch.find(
                        head, candidates, rows, c -> profiles.get(c).classes(), c -> roles.get(c) == Role.TEXT);
        roles.set(label, Role.LABEL);
        return new Roles(roles, label, identifiers, empty);
    }

    /** Refuses any columns that have words among their numbers. */
    static void refuse(CsvHead head, List<ColumnProfile> spoiled) throws BadFileException {
        if (!spoiled.isEmpty()) {
            throw head.bad(
                    spoiled.stream().limit(20).map(ColumnProfile::firstWord).collect(Collectors.joining("; "))
                            + (spoiled.size() > 20 ? "; ..." : "")
                            + (spoiled.size() > 1 ? ", in columns that seem" : ", in a column that seems")
                            + " to hold numbers; correct it, or name the column in `text` or `ignore`");
        }
    }

    List<Integer> columnsOf(Role role) {
        List<Integer> columns = new ArrayList<>();
        for (int c = 0; c < byColumn.size(); c++) {
            if (byColumn.get(c) == role) {
                columns.add(c);
            }
        }
        return columns;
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
