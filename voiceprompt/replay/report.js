// A click on a waveform plays from there, and the part that has played is shaded.
for (const figure of document.querySelectorAll("figure")) {
  const [wave, audio] = figure.children;
  const seconds = Number(figure.dataset.seconds);
  const shade = () => {
    wave.firstChild.setAttribute("width", `${(100 * audio.currentTime) / seconds}%`);
    if (!audio.paused) requestAnimationFrame(shade);
  };
  audio.addEventListener("play", shade);
  audio.addEventListener("seeked", () => audio.paused && shade());
  wave.addEventListener("click", (event) => {
    const box = wave.getBoundingClientRect();
    audio.currentTime = (seconds * (event.clientX - box.left)) / box.width;
    audio.play();
  });
}
