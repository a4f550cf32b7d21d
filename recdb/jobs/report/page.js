// Unpacks plotly.js and draws the figures, one by one so that the first appear at once.
(async () => {
  const text = (id) => document.getElementById(id).textContent;
  const packed = Uint8Array.from(atob(text("library")), (byte) => byte.charCodeAt(0));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  const script = document.createElement("script");
  script.textContent = await new Response(stream).text();
  document.head.append(script);

  // Dragging would zoom, and so trap a finger that means to scroll.
  const touch = matchMedia("(pointer: coarse)").matches ? { dragmode: false } : {};
  const config = { responsive: true, displayModeBar: false };
  for (const [name, { data, layout }] of Object.entries(JSON.parse(text("figures")))) {
    // The element's own height counts, so that the style sheet can lower it.
    await Plotly.newPlot(name, data, { ...layout, ...touch, height: undefined }, config);
    await new Promise((resume) => setTimeout(resume));
  }
  document.body.removeAttribute("aria-busy");
})();
