const COUNT = 26;
// Lets touching circles pass despite rounding. It is worth under 1e-10 of score.
const ROUNDING = 1e-12;

/** The sum of the radii. Throws, with the reason, unless the output is a packing. */
export default function score(output) {
  const circles = JSON.parse(output);
  if (!Array.isArray(circles) || circles.length !== COUNT)
    throw new Error(`expected an array of ${COUNT} circles`);
  for (const [index, circle] of circles.entries()) {
    if (!Array.isArray(circle) || circle.length !== 3 || !circle.every(Number.isFinite))
      throw new Error(`circle ${index} is not three finite numbers`);
    const [x, y, r] = circle;
    if (r < 0) throw new Error(`circle ${index} has a negative radius`);
    const excess = r - Math.min(x, y, 1 - x, 1 - y);
    if (excess > ROUNDING) throw new Error(`circle ${index} leaves the square by ${excess}`);
    for (const [other, [u, v, s]] of circles.slice(0, index).entries()) {
      const overlap = r + s - Math.hypot(x - u, y - v);
      if (overlap > ROUNDING) throw new Error(`circles ${other} and ${index} overlap by ${overlap}`);
    }
  }
  return circles.reduce((sum, [, , r]) => sum + r, 0);
}
