package dev.perceptron.plot;

import dev.perceptron.learn.KernelModel;
import dev.perceptron.learn.LinearModel;
import java.awt.BasicStroke;
import java.awt.Font;
import java.awt.Graphics2D;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.internal.chartpart.Annotation;
import org.knowm.xchart.style.markers.SeriesMarkers;

/** Bar charts of what a model rests on. */
public final class FeatureBars {
    private static final int MOST_PLANES = 12;
    private static final int MOST_FEATURES = 12;
    private static final int MOST_CLASSES = 40;

    private static final int LINE = 32;
    private static final int LONGEST_NAME = 100;

    private FeatureBars() {}

    /** Draws each plane's strongest features. */
    public static Figure strongest(LinearModel model) {
        int planes = Math.min(MOST_PLANES, model.planes());
        List<XYChart> charts = new ArrayList<>();
        Set<String> titles = new HashSet<>();
        for (int plane = 0; plane < planes; plane++) {
            List<LinearModel.Feature> features = model.strongest(plane, MOST_FEATURES);
            XYChart chart = bars(
                    features.isEmpty()
                            ? List.of("no weights")
                            : features.stream().map(LinearModel.Feature::name).toList(),
                    features.isEmpty()
                            ? List.of(0.0)
                            : features.stream()
                                    .map(LinearModel.Feature::strength)
                                    .toList(),
                    planes == 1 ? 640 : 400);
            chart.setTitle(ChartStyle.distinctName(model.planeName(plane), titles));
            chart.setXAxisTitle("scaled weight");
            charts.add(chart);
        }
        return new Figure(
                "Strongest features" + (planes < model.planes() ? " of the first " + planes + " classes" : ""),
                charts,
                3);
    }

    /** A kernel model has no weight per feature; this draws how many support vectors speak for each class. */
    public static Figure supportVectors(KernelModel model) {
        int[] counts = new int[Math.min(MOST_CLASSES, model.classes().size())];
        for (int vector = 0; vector < model.supportVectors(); vector++) {
            double[] coefficients = model.coefficients(vector);
            for (int c = 0; c < counts.length; c++) {
                counts[c] += (model.planes() == 1 ? (2 * c - 1) * coefficients[0] : coefficients[c]) > 0 ? 1 : 0;
            }
        }
        XYChart chart = bars(
                model.classes().subList(0, counts.length),
                Arrays.stream(counts).boxed().toList(),
                640);
        chart.setXAxisTitle("support vectors");
        return new Figure("Support vectors of each class", List.of(chart), 1);
    }

    /** Each bar lies flat under its name, which so has the chart's whole width. A bar is a series that only names itself. */
    static XYChart bars(List<String> names, List<? extends Number> values, int width) {
        XYChart chart = new XYChart(width, 90 + LINE * Math.max(MOST_FEATURES, names.size()));
        ChartStyle.apply(chart.getStyler());
        chart.getStyler()
                .setYAxisMin(-Math.max(MOST_FEATURES, names.size()) + 0.0)
                .setYAxisMax(0.0);
        chart.getStyler()
                .setYAxisTicksVisible(false)
                .setPlotGridHorizontalLinesVisible(false)
                .setLegendVisible(false);
        Set<String> taken = new HashSet<>();
        for (int i = 0; i < names.size(); i++) {
            double value = values.get(i).doubleValue();
            chart.addSeries(ChartStyle.distinctName(names.get(i), taken), new double[] {0, value}, new double[] {
                        -i - 0.75, -i - 0.75
                    })
                    .setMarker(SeriesMarkers.NONE)
                    .setLineColor(ChartStyle.colour(value < 0 ? 0 : 1))
                    .setLineStyle(new BasicStroke(10, BasicStroke.CAP_BUTT, BasicStroke.JOIN_MITER));
        }
        chart.addAnnotation(new Names(
                names,
                Math.min(
                        0,
                        values.stream().mapToDouble(Number::doubleValue).min().orElse(0)),
                width - 60));
        return chart;
    }

    private static final class Names extends Annotation {
        private final List<String> names;
        private final double left;
        private final float room;

        Names(List<String> names, double left, float room) {
            super(false);
            this.names = names;
            this.left = left;
            this.room = room;
        }

        @Override
        public void paint(Graphics2D graphics) {
            Font font = new Font(Font.SANS_SERIF, Font.PLAIN, 12);
            graphics.setColor(ChartStyle.INK);
            for (int i = 0; i < names.size(); i++) {
                String name = ChartStyle.name(names.get(i), LONGEST_NAME);
                graphics.setFont(font.deriveFont(12
                        * Math.min(
                                1,
                                room / Math.max(1, graphics.getFontMetrics(font).stringWidth(name)))));
                graphics.drawString(name, getXAxisScreenValue(left), getYAxisScreenValue(-i - 0.45));
            }
        }
    }
}
