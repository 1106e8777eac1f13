const search = document.getElementById("search");
const events = [...document.querySelectorAll(".event")].map((element) => ({
  element,
  text: element.textContent.toLowerCase(),
  services: [...element.querySelectorAll("[data-service]")].map((button) => button.dataset.service),
}));

function filter() {
  const service = search.value.startsWith("service:") ? search.value.slice("service:".length) : null;
  const words = search.value.toLowerCase().split(/\s+/);
  let shown = 0;
  for (const { element, text, services } of events) {
    element.hidden = service === null ? !words.every((word) => text.includes(word)) : !services.includes(service);
    shown += element.hidden ? 0 : 1;
  }
  for (const shape of document.querySelectorAll("svg path, svg g")) {
    shape.classList.toggle("chosen", Object.values(shape.dataset).includes(service));
  }
  const total = `${events.length} event${events.length === 1 ? "" : "s"}`;
  document.getElementById("count").value = shown === events.length ? total : `${shown} of ${total}`;
  document.getElementById("nothing").hidden = shown > 0;
}

function show(query) {
  search.value = query;
  filter();
}

function openLinked() {
  const linked = events.find(({ element }) => `#${encodeURIComponent(element.dataset.name)}` === location.hash);
  if (!linked) return;
  if (linked.element.hidden) show("");
  linked.element.open = true;
  linked.element.scrollIntoView();
}

function choose(target) {
  const service = target.closest("[data-service]")?.dataset.service;
  if (service !== undefined) show(search.value === `service:${service}` ? "" : `service:${service}`);
  const opening = target.closest(".event:not([open]) > summary")?.parentElement;
  if (opening) history.replaceState(null, "", `#${encodeURIComponent(opening.dataset.name)}`);
}

search.addEventListener("input", filter);
addEventListener("hashchange", openLinked);
addEventListener("click", (event) => choose(event.target));
addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("g")) choose(event.target);
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.focus();
  }
});
// On a phone the panels stand above the list, and would push it off the screen.
if (matchMedia("(max-width: 860px)").matches) document.querySelectorAll(".panel").forEach((panel) => (panel.open = false));
openLinked();
