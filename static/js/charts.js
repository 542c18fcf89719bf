// Draws each chart in the page's colours, opens what a mark stands for, and offers downloads.
(() => {
  const PRINT = { ink: "#201e1b", muted: "#625e56", rule: "#dfdbd1", paper: "#ffffff", raised: "#ffffff" };
  const NARROW = 500; // Pixels. Below it, lines' labels would cover each other, so their short names stand in.
  const CONFIG = { displayModeBar: false, responsive: true, showSendToCloud: false };

  function pageColours() {
    const style = getComputedStyle(document.documentElement);
    return Object.fromEntries(Object.keys(PRINT).map((name) => [name, style.getPropertyValue(`--${name}`).trim()]));
  }

  function themed(layout, { ink, muted, rule, paper, raised }) {
    const axis = { gridcolor: rule, linecolor: rule, title: { standoff: 10 } };
    const template = {
      data: { bar: [{ marker: { line: { color: paper } } }] },
      layout: {
        font: { family: getComputedStyle(document.body).fontFamily, size: 12, color: muted },
        paper_bgcolor: paper,
        plot_bgcolor: paper,
        margin: { l: 8, r: 16, t: 12, b: 8 },
        showlegend: false,
        hoverlabel: { bgcolor: raised, bordercolor: rule, font: { color: ink }, align: "left" },
        annotationdefaults: { bgcolor: raised, font: { color: ink } },
        xaxis: axis,
        yaxis: axis,
      },
    };
    return { ...structuredClone(layout), template };
  }

  async function download(chart, kind, height) {
    let href;
    if (kind === "csv") {
      href = URL.createObjectURL(new Blob([chart.csv], { type: "text/csv" }));
    } else {
      // Away from the page, a picture needs a title and a legend of its own.
      const title = { text: chart.safeTitle, x: 0.01, font: { size: 17, color: PRINT.ink } };
      const showlegend = chart.traces.filter((trace) => trace.name).length > 1;
      const layout = { ...themed(chart.layout, PRINT), title, showlegend, margin: { l: 24, r: 24, t: 60, b: 24 } };
      const size = { format: kind, width: 1100, height: height + 180, scale: kind === "png" ? 2 : 1 };
      href = await Plotly.toImage({ data: chart.traces, layout }, size);
    }
    const name = chart.title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 80);
    Object.assign(document.createElement("a"), { href, download: `${name}.${kind}` }).click();
  }

  for (const figure of document.querySelectorAll(".chart")) {
    const plot = figure.querySelector(".plot");
    const chart = JSON.parse(figure.querySelector("script").textContent);
    const draw = () => {
      const layout = themed(chart.layout, pageColours());
      if (plot.clientWidth < NARROW) layout.annotations?.forEach((label) => (label.text = label.name || label.text));
      return Plotly.react(plot, chart.traces, layout, CONFIG);
    };
    draw().then(() => {
      plot.on("plotly_hover", ({ points }) => plot.classList.toggle("linked", points.some((point) => point.customdata)));
      plot.on("plotly_unhover", () => plot.classList.remove("linked"));
      plot.on("plotly_click", ({ points, event }) => {
        // Several lines may share the period under the pointer: take the one nearest to it.
        const away = (point) => Math.abs(plot.getBoundingClientRect().top + (point.bbox?.y0 ?? 0) - event.clientY);
        const [nearest] = points.filter((point) => point.customdata).sort((a, b) => away(a) - away(b));
        if (nearest) window.open(nearest.customdata, window === top ? "_self" : "_blank");
      });
    });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
    figure.addEventListener("click", ({ target }) => {
      if (target.dataset.download) download(chart, target.dataset.download, plot.clientHeight);
    });
  }
})();
