// Showing a passage or a clue brings it to the same height on both sides.
function show(name) {
  for (const part of document.querySelectorAll("[data-show]")) part.classList.toggle("chosen", part.dataset.show === name);
  for (const pane of document.querySelectorAll(".pane")) {
    const start = pane.querySelector(`[data-show="${name}"]`);
    if (start) pane.scrollTop = start.offsetTop - 70;
  }
}
addEventListener("click", (event) => {
  const chosen = event.target.closest("[data-show]");
  if (!chosen || (!chosen.href && !getSelection().isCollapsed)) return;
  event.preventDefault();
  show(chosen.dataset.show);
  document.querySelector(".desk").scrollIntoView({ block: "nearest" });
});
show("passage1");
