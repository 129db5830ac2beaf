package dev.perceptron.learn;

import java.util.List;

/**
 * A linear model's prediction for one record, broken down by feature. The base plus all contributions equals the score
 * of the predicted class minus the score of the rival. With two classes that is the model's single score, negated if
 * the first class is predicted.
 *
 * @param predicted the predicted class
 * @param rival the highest-scoring class other than the predicted one
 * @param base the difference between the two scores for a typical training row
 * @param contributions how much each column or term moves the difference away from the base, the largest absolute
 *     amount first
 * @param unseen the record's text values and words that the model does not know; they have no weight
 */
public record Explanation(
        String predicted, String rival, double base, List<Contribution> contributions, List<String> unseen) {
    /**
     * The contribution of one column or free-text term.
     *
     * @param name {@code column} for a number or a time, {@code column=value} for a text value, and
     *     {@code column: term} for free text
     * @param amount positive if it favours the predicted class, and negative if it favours the rival
     */
    public record Contribution(String name, double amount) {}

    /** Copies the lists. */
    public Explanation {
        contributions = List.copyOf(contributions);
        unseen = List.copyOf(unseen);
    }
}
