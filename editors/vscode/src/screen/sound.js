// Plays the pieces of sound that come from an adapter on another computer.

/** In seconds: how far ahead a piece is played, so that the next one can be late. */
const LEAD = 0.08;
const LONGEST_LAG = 0.3;

/** @type {AudioContext | undefined} */
let output;
let nextStart = 0;

/** A browser plays nothing until the user has pressed something. */
export const wakeSound = () => void output?.resume();

/** @param {Int16Array} samples Left and right in turn. @param {number} sampleRate */
export function playSound(samples, sampleRate) {
  output ??= new AudioContext({ sampleRate });
  if (output.state !== "running" || nextStart > output.currentTime + LONGEST_LAG) return;
  const buffer = new AudioBuffer({ numberOfChannels: 2, length: samples.length / 2, sampleRate });
  const channels = [buffer.getChannelData(0), buffer.getChannelData(1)];
  samples.forEach((sample, index) => (channels[index % 2][index >> 1] = sample / 32768));
  if (nextStart < output.currentTime) nextStart = output.currentTime + LEAD;
  const source = new AudioBufferSourceNode(output, { buffer });
  source.connect(output.destination);
  source.start(nextStart);
  nextStart += buffer.duration;
}
