package dev.perceptron.learn;

/** Options from a few words, for tables of test cases. */
public final class Given {
    private Given() {}

    /** Parses words such as {@code rule=batch l2=0.1}. */
    public static Options options(String words) {
        Options options = Options.defaults();
        for (String word : words.split(" +", -1)) {
            String[] parts = word.split("=", 2);
            options = word.isEmpty() ? options : options.with(Option.named(parts[0]), parts[1]);
        }
        return options;
    }
}
