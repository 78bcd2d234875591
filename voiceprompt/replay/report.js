// A click on a waveform plays from there, and the part that has played is shaded.
// One clip plays at a time.
for (const figure of document.querySelectorAll("figure")) {
  const [wave, audio] = figure.children;
  const seconds = Number(figure.dataset.seconds);
  const shade = () => {
    wave.firstChild.setAttribute("width", `${(100 * audio.currentTime) / seconds}%`);
    if (!audio.paused) requestAnimationFrame(shade);
  };
  audio.addEventListener("play", () => {
    for (const other of document.querySelectorAll("audio")) if (other !== audio) other.pause();
    shade();
  });
  audio.addEventListener("seeked", () => audio.paused && shade());
  wave.addEventListener("click", (event) => {
    const box = wave.getBoundingClientRect();
    audio.currentTime = (seconds * (event.clientX - box.left)) / box.width;
    audio.play();
  });
}
