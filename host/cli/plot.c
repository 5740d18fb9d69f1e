#include "cli/plot.h"

#include <math.h>

#include "base/safe_file.h"

enum { PANEL_WIDTH = 400, HEIGHT = 400, LEFT = 60, RIGHT = 380, TOP = 70, BOTTOM = 290, TICKS = 5 };

static const char *const colors[PLOT_SERIES_MAX] = {"#0014a8", "#c2410c", "#0f766e", "#6b7280"};

typedef struct {
    double low, high, step;
} axis;

static axis fit_axis(double low, double high, double least_step) {
    double rough = fmax(fmax(high - low, 1e-9) / TICKS, least_step);
    double unit = pow(10, floor(log10(rough)));
    double step = unit * (rough > 5 * unit ? 10 : rough > 2 * unit ? 5 : rough > unit ? 2 : 1);
    double first = floor(low / step) * step;
    return (axis){first, fmax(ceil(high / step) * step, first + step), step};
}

static double place(axis along, double value, double from, double to) {
    return from + (value - along.low) / (along.high - along.low) * (to - from);
}

static void write_text(FILE *out, double x, double y, const char *style, const char *text) {
    fprintf(out, "<text x='%.0f' y='%.0f' %s>", x, y, style);
    for (; *text; text++) {
        if (*text == '<' || *text == '&')
            fprintf(out, "&#%d;", *text);
        else
            fputc(*text >= ' ' ? *text : '?', out);
    }
    fputs("</text>\n", out);
}

static void write_grid(FILE *out, axis across, axis up) {
    for (int i = 0; up.low + i * up.step < up.high + up.step / 2; i++) {
        double y = place(up, up.low + i * up.step, BOTTOM, TOP);
        fprintf(out, "<path d='M%d %.1fH%d' stroke='#ddd'/>", LEFT, y, RIGHT);
        fprintf(out, "<text x='%d' y='%.0f' text-anchor='end'>%g</text>\n", LEFT - 8, y + 4,
                up.low + i * up.step);
    }
    for (int i = 0; across.low + i * across.step < across.high + across.step / 2; i++)
        fprintf(out, "<text x='%.0f' y='%d' text-anchor='middle'>%g</text>\n",
                place(across, across.low + i * across.step, LEFT, RIGHT), BOTTOM + 18,
                across.low + i * across.step);
}

static void write_series(FILE *out, const plot_panel *panel, int index, axis across, axis up) {
    const plot_series *series = &panel->series[index];
    const char *dashes = series->is_reference ? "5 4" : "none";
    int legend_y = BOTTOM + 56 + 16 * index;
    fprintf(out, "<g stroke='%s' stroke-width='2' stroke-dasharray='%s' fill='none'>\n",
            colors[index], dashes);
    fprintf(out, "<path d='M%d %dh22'/><polyline points='", LEFT, legend_y - 4);
    for (int pass = 0; pass < (series->is_reference ? 1 : 2); pass++) {
        for (int i = 0; i < panel->count; i++)
            if (isfinite(series->values[i]))
                fprintf(out, pass ? "<circle cx='%.1f' cy='%.1f' r='2'/>" : "%.1f,%.1f ",
                        place(across, panel->xs[i], LEFT, RIGHT),
                        place(up, series->values[i], BOTTOM, TOP));
        fputs(pass ? "" : "'/>\n", out);
    }
    fputs("</g>\n", out);
    write_text(out, LEFT + 30, legend_y, "", series->name);
}

static void write_panel(FILE *out, const plot_panel *panel) {
    int series_count = 0;
    double low = 0;
    double high = 0;
    for (; series_count < PLOT_SERIES_MAX && panel->series[series_count].name; series_count++) {
        for (int i = 0; i < panel->count; i++) {
            double value = panel->series[series_count].values[i];
            low = isfinite(value) ? fmin(low, value) : low;
            high = isfinite(value) ? fmax(high, value) : high;
        }
    }
    axis across = fit_axis(panel->xs[0], panel->xs[panel->count - 1], 1);
    axis up = fit_axis(low, high, 0);
    write_text(out, LEFT, TOP - 14, "font-weight='bold'", panel->title);
    write_text(out, (LEFT + RIGHT) / 2.0, BOTTOM + 36, "text-anchor='middle'", panel->x_label);
    write_grid(out, across, up);
    for (int i = 0; i < series_count; i++)
        write_series(out, panel, i, across, up);
}

status plot_save(const char *path, const char *title, const plot_panel *panels, int panel_count,
                 error_message *error) {
    safe_file file;
    status result = safe_file_open(&file, path, error);
    if (result != STATUS_OK)
        return result;
    fprintf(file.stream,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-size='12' "
            "font-family='sans-serif'>\n<rect width='100%%' height='100%%' fill='white'/>\n",
            panel_count * PANEL_WIDTH, HEIGHT);
    write_text(file.stream, LEFT, 26, "font-size='16'", title);
    for (int i = 0; i < panel_count; i++) {
        fprintf(file.stream, "<g transform='translate(%d)'>\n", i * PANEL_WIDTH);
        write_panel(file.stream, &panels[i]);
        fputs("</g>\n", file.stream);
    }
    fputs("</svg>\n", file.stream);
    return safe_file_commit(&file, error);
}
