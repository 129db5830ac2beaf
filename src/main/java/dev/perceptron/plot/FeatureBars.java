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

/** Horizontal bar charts of a model's strongest features, or of its support vectors per class. */
public final class FeatureBars {
    private static final int MAX_PLANES = 12;
    private static final int MAX_FEATURES = 12;
    private static final int MAX_CLASSES = 40;

    private static final int ROW_HEIGHT = 32;
    private static final int MAX_NAME_LENGTH = 100;

    private FeatureBars() {}

    /** Draws each plane's strongest features. */
    public static Figure strongest(LinearModel model) {
        int planes = Math.min(MAX_PLANES, model.planes());
        int width = planes == 1 ? 640 : 400;
        List<XYChart> charts = new ArrayList<>();
        Set<String> titles = new HashSet<>();
        for (int plane = 0; plane < planes; plane++) {
            List<LinearModel.Feature> features = model.strongest(plane, MAX_FEATURES);
            List<String> names =
                    features.stream().map(LinearModel.Feature::name).toList();
            List<Double> strengths =
                    features.stream().map(LinearModel.Feature::strength).toList();
            XYChart chart = features.isEmpty()
                    ? bars(List.of("no weights"), List.of(0.0), width, "scaled weight")
                    : bars(names, strengths, width, "scaled weight");
            chart.setTitle(ChartStyle.distinctName(model.planeName(plane), titles));
            charts.add(chart);
        }
        String shown = planes < model.planes() ? " of the first " + planes + " classes" : "";
        return new Figure("Strongest features" + shown, charts, 3);
    }

    /**
     * Draws the number of support vectors whose coefficient favours each class. This stands in for the feature weights,
     * which a kernel model does not have.
     */
    public static Figure supportVectors(KernelModel model) {
        int[] counts = new int[Math.min(MAX_CLASSES, model.classes().size())];
        for (int vector = 0; vector < model.supportVectors(); vector++) {
            double[] coefficients = model.coefficients(vector);
            for (int c = 0; c < counts.length; c++) {
                // With one plane, a negative coefficient favours class 0 and a positive one class 1.
                double coefficient = model.planes() == 1 ? (2 * c - 1) * coefficients[0] : coefficients[c];
                if (coefficient > 0) {
                    counts[c]++;
                }
            }
        }
        List<String> names = model.classes().subList(0, counts.length);
        XYChart chart = bars(names, Arrays.stream(counts).boxed().toList(), 640, "support vectors");
        return new Figure("Support vectors of each class", List.of(chart), 1);
    }

    /**
     * Draws horizontal bars, each with its name above it, so that a long name can use the chart's whole width. A bar is
     * a thick line in a separate series, named so that the SVG description lists it.
     */
    static XYChart bars(List<String> names, List<? extends Number> values, int width, String xTitle) {
        int rows = Math.max(MAX_FEATURES, names.size());
        XYChart chart = ChartStyle.chart(width, 90 + ROW_HEIGHT * rows, xTitle, "");
        chart.getStyler().setYAxisMin((double) -rows).setYAxisMax(0.0);
        chart.getStyler()
                .setYAxisTicksVisible(false)
                .setPlotGridHorizontalLinesVisible(false)
                .setLegendVisible(false);
        Set<String> usedNames = new HashSet<>();
        for (int i = 0; i < names.size(); i++) {
            double value = values.get(i).doubleValue();
            double y = -i - 0.75;
            String name = ChartStyle.distinctName(names.get(i), usedNames);
            chart.addSeries(name, new double[] {0, value}, new double[] {y, y})
                    .setMarker(SeriesMarkers.NONE)
                    .setLineColor(ChartStyle.colour(value < 0 ? 0 : 1))
                    .setLineStyle(new BasicStroke(10, BasicStroke.CAP_BUTT, BasicStroke.JOIN_MITER));
        }
        double lowest = values.stream().mapToDouble(Number::doubleValue).min().orElse(0);
        chart.addAnnotation(new BarLabels(names, Math.min(0, lowest), width - 60));
        return chart;
    }

    /** Draws the name above each bar, in a smaller font if it would be wider than {@code maxWidth}. */
    private static final class BarLabels extends Annotation {
        private final List<String> names;
        private final double left;
        private final float maxWidth;

        BarLabels(List<String> names, double left, float maxWidth) {
            super(false);
            this.names = names;
            this.left = left;
            this.maxWidth = maxWidth;
        }

        @Override
        public void paint(Graphics2D graphics) {
            Font font = new Font(Font.SANS_SERIF, Font.PLAIN, 12);
            graphics.setColor(ChartStyle.INK);
            for (int i = 0; i < names.size(); i++) {
                String name = ChartStyle.name(names.get(i), MAX_NAME_LENGTH);
                int width = Math.max(1, graphics.getFontMetrics(font).stringWidth(name));
                graphics.setFont(font.deriveFont(12 * Math.min(1, maxWidth / width)));
                graphics.drawString(name, getXAxisScreenValue(left), getYAxisScreenValue(-i - 0.45));
            }
        }
    }
}
