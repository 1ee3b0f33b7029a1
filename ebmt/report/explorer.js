// Draws the values of explorer.py. It computes nothing itself but the two normal densities.
if (!customElements.get("ebmt-explorer")) {
  const SLIDERS = { n: "Tests, n", s: "Signals, s", mu: "Their size, μ", level: "Level, t" };
  const SYMBOL = { EBayesL: "ξ", EBayesq: "χ" };
  const [WIDTH, HEIGHT] = [330, 190];
  const [LEFT, RIGHT, TOP, BOTTOM] = [40, 314, 22, 152];
  const UNSEEN = 1e-4; // a smaller chance does not stretch the axis of w

  const colour = (name) => `var(--${name})`;
  const raised = (k) => [...String(k)].map((c) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[c] ?? "⁻").join("");
  const steps = (low, high, step) =>
    Array.from({ length: Math.floor((high - low) / step + 1e-9) + 1 }, (_, i) => low + i * step);
  const scale = (low, high, from, to) => (v) => from + ((v - low) / (high - low)) * (to - from);
  function number(value) {
    if (value >= 1e-3 && value < 1e4) return String(+value.toPrecision(3));
    const [mantissa, exponent] = value.toExponential(2).split("e").map(Number);
    return value ? `${mantissa === 1 ? "" : `${mantissa}·`}10${raised(exponent)}` : "0";
  }

  const text = (x, y, words, style = "") => `<text x="${x}" y="${y}" style="${style}">${words}</text>`;
  const curve = (points, stroke, style = "stroke-width:2") =>
    `<polyline points="${points.join(" ")}" style="fill:none;stroke:${stroke};${style}"/>`;
  const upright = (x, ...paint) => curve([[x, TOP], [x, BOTTOM]], ...paint);
  const across = (y, ...paint) => curve([[LEFT, y], [RIGHT, y]], ...paint);
  const DOTTED = ["currentColor", "stroke-dasharray:3 3"];

  // Each tick has a place, `at`, and a `name`.
  function panel({ title, xLabel, xTicks, yTicks, marks }) {
    const grid = [
      ...xTicks.map(({ at, name }) => upright(at, "#8884", "") + text(at, BOTTOM + 16, name)),
      ...yTicks.map(({ at, name }) => across(at, "#8884", "") + text(LEFT - 5, at + 4, name, "text-anchor:end")),
    ];
    return `<div><b>${title}</b><svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${title}">
      ${grid.join("")}${marks.join("")}${text((LEFT + RIGHT) / 2, HEIGHT - 5, xLabel)}</svg></div>`;
  }
  const ticks = (values, place, name = number) => values.map((v) => ({ at: place(v), name: name(v) }));

  function law({ settings, barsPerDecade }, now) {
    const longest = Math.max(...settings.map(({ bars }) => bars.findLastIndex((p) => p > UNSEEN)));
    const decades = Math.max(1, Math.ceil((longest + 1) / barsPerDecade));
    const x = scale(-1 / barsPerDecade, decades, LEFT, RIGHT); // of log₁₀(n w)
    const top = [0.05, 0.1, 0.2, 0.5].find((p) => p >= Math.max(now.floor, ...now.bars)) ?? 1;
    const y = scale(0, top, BOTTOM, TOP);
    const bar = (chance, i) =>
      `<rect x="${x((i - 1) / barsPerDecade)}" y="${y(chance)}" width="${x(1 / barsPerDecade) - x(0)}"
        height="${BOTTOM - y(chance)}" style="fill:${i ? colour("weight") : "#888"}"/>`;
    const share = x(Math.log10(Math.max(now.s, 1)));
    return panel({
      title: "The law of ŵ",
      xLabel: "w (grey: the chance that ŵ = 1/n)",
      xTicks: ticks(steps(0, decades, 1), x, (k) => number(10 ** k / now.n)),
      yTicks: ticks([0, top / 2, top], y),
      marks: [...[now.floor, ...now.bars].map(bar), upright(share, ...DOTTED), text(share, TOP - 6, "s/n")],
    });
  }

  function thresholds({ axes, settings }, now, level) {
    const cuts = settings.flatMap(({ outcomes, zeta }) => [zeta, outcomes.EBayesL[0].threshold]);
    const [end, decades] = [Math.ceil(Math.max(...cuts, axes.mu.at(-1))) + 1, Math.log10(axes.n.at(-1))];
    const [x, y] = [scale(0, end, LEFT, RIGHT), scale(-2, decades, BOTTOM, TOP)];
    const phi = (z) => Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);
    const crowd = (count, mean) =>
      steps(0, end, 0.02)
        .map((z) => [x(z), y(Math.log10(count * (phi(z - mean) + phi(z + mean))))])
        .filter(([, height]) => height <= BOTTOM);
    const lines = [
      ...Object.entries(SYMBOL).map(([m, name]) => ({ name, at: now.outcomes[m][level].threshold, paint: colour(m) })),
      { name: "ζ", at: now.zeta, paint: "currentColor" },
    ].sort((a, b) => a.at - b.at);
    // The middle name stands over its line, and the others make room for it.
    const middle = x(lines[1].at);
    const names = [Math.min(x(lines[0].at), middle - 11), middle, Math.max(x(lines[2].at), middle + 11)];
    return panel({
      title: "The thresholds, at the median of ŵ",
      xLabel: "|x|, and the expected values per unit of it",
      xTicks: ticks(steps(0, end, 2), x),
      yTicks: ticks(steps(-2, decades, 2), y, (k) => (k ? `10${raised(k)}` : "1")),
      marks: [
        curve(crowd(now.n - now.s, 0), "#888"),
        curve(crowd(now.s, now.mu), colour("weight")),
        text(RIGHT, TOP + 14, "nulls", "text-anchor:end;fill:#888"),
        text(RIGHT, TOP + 30, "signals", `text-anchor:end;fill:${colour("weight")}`),
        ...lines.map(({ name, at, paint }, i) => upright(x(at), paint) + text(names[i], TOP - 6, name, `fill:${paint}`)),
      ],
    });
  }

  function fdr({ axes, settings }, now, level) {
    const row = settings.filter(({ n, s }) => n === now.n && s === now.s);
    const t = axes.level[level];
    const highest = Math.max(t, ...row.map(({ outcomes }) => outcomes.EBayesq[level].fdr));
    const top = [0.02, 0.1, 0.2, 0.3, 0.5].find((p) => p >= 1.1 * highest) ?? 1;
    const [x, y] = [scale(0, axes.mu.at(-1), LEFT, RIGHT), scale(0, top, BOTTOM, TOP)];
    const marks = Object.keys(SYMBOL).map((method, i) => {
      const point = (setting) => [x(setting.mu), y(setting.outcomes[method][level].fdr)];
      const [cx, cy] = point(now);
      return `${curve(row.map(point), colour(method))}<circle cx="${cx}" cy="${cy}" r="5" style="fill:${colour(method)}"/>
        ${text(LEFT + 60 + 80 * i, TOP - 6, method, `fill:${colour(method)}`)}`;
    });
    return panel({
      title: "The FDR",
      xLabel: "μ",
      xTicks: ticks(axes.mu, x),
      yTicks: ticks([0, top / 2, top], y),
      marks: [across(y(t), ...DOTTED), text(LEFT + 4, y(t) - 5, "level", "text-anchor:start"), ...marks],
    });
  }

  function figures(_, now, level) {
    const rows = Object.entries(SYMBOL).map(([method, name]) => {
      const { threshold, fdr, fnr } = now.outcomes[method][level];
      return `<tr><th style="color:${colour(method)}">${method}<td>${name} = ${threshold.toFixed(2)}
        <td>${fdr.toFixed(3)}<td>${fnr.toFixed(3)}`;
    });
    return `<div role="status"><b>In figures</b><p>The median of ŵ is ${number(now.median)}, where ζ = ${now.zeta.toFixed(2)}.
      The share of signals is ${number(now.s / now.n)}.</p>
      <table><thead><tr><th>Rule<th>Threshold<th>FDR<th>FNR<tbody>${rows.join("")}</table></div>`;
  }

  customElements.define(
    "ebmt-explorer",
    class extends HTMLElement {
      connectedCallback() {
        const values = JSON.parse(this.dataset.values);
        const sliders = Object.entries(SLIDERS).map(([name, label]) => {
          const last = values.axes[name].length - 1;
          return `<label>${label} = <output></output><input type="range" name="${name}"
            aria-label="${label}" max="${last}" value="${Math.ceil(last / 2)}"></label>`;
        });
        this.innerHTML = `<form>${sliders.join("")}</form><div class="panels"></div>`;
        this.oninput = () => this.draw(values);
        this.draw(values);
      }

      draw(values) {
        const chosen = {};
        for (const input of this.querySelectorAll("input")) {
          chosen[input.name] = values.axes[input.name][input.value];
          input.ariaValueText = input.previousElementSibling.value = number(chosen[input.name]);
        }
        const now = values.settings.find(({ n, s, mu }) => n === chosen.n && s === chosen.s && mu === chosen.mu);
        const level = values.axes.level.indexOf(chosen.level);
        const panels = [law, thresholds, fdr, figures].map((draw) => draw(values, now, level));
        this.querySelector(".panels").innerHTML = panels.join("");
      }
    },
  );
}
