/**
 * The layouts of rows in memory and on disk, and weights arranged to suit them, behind "score this row" and "add this
 * row". Only {@link dev.perceptron.rows.Layout} is for programs; the rest is public for the packages above, and may
 * change in any release.
 */
package dev.perceptron.rows;
