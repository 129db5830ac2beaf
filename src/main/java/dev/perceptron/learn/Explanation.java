package dev.perceptron.learn;

import java.util.List;

/**
 * Why a linear model gives a record its class. The base and all amounts add up to the score of the predicted class less that of its rival; with two classes, that is the one score, negated for the first class.
 *
 * @param predicted the record's class
 * @param rival the other class with the highest score
 * @param base the difference of the two scores for a typical training row
 * @param contributions what moved the difference from there, the largest in size first
 * @param unseen the record's text values and words that the model does not know, which count for nothing
 */
public record Explanation(
        String predicted, String rival, double base, List<Contribution> contributions, List<String> unseen) {
    /**
     * The part of one column or term.
     *
     * @param name {@code column} for a number or a time, {@code column=value} for a text value, and {@code column: term} for free text
     * @param amount positive if it speaks for the predicted class, and negative for the rival
     */
    public record Contribution(String name, double amount) {}

    /** Copies the lists. */
    public Explanation {
        contributions = List.copyOf(contributions);
        unseen = List.copyOf(unseen);
    }
}
