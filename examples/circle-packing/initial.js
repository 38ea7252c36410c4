// The first 26 cells of a 6 by 6 grid.
const side = 6;
const circles = [];
for (let cell = 0; cell < 26; cell++) {
  const column = cell % side;
  const row = Math.floor(cell / side);
  circles.push([(column + 0.5) / side, (row + 0.5) / side, 0.5 / side]);
}
console.log(JSON.stringify(circles));
