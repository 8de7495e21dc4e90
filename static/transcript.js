// A line's time plays the recording from there, and a name typed once is offered on the other lines.
document.addEventListener("click", (event) => {
  const time = event.target.closest(".transcript [data-seconds]");
  if (!time) return;
  event.preventDefault();
  const player = document.getElementById("player");
  player.currentTime = Number(time.dataset.seconds);
  player.play();
});

document.addEventListener("change", (event) => {
  const names = event.target.list;
  const name = event.target.value.trim();
  if (names?.id === "speakers" && name && ![...names.options].some((option) => option.value === name)) {
    names.append(new Option("", name));
  }
});
