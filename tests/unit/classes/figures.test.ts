/** The figures of classes, against values that are worked out by hand or by listing every choice. */
import { expect, it } from "vitest";
import { representatives } from "../../../src/classes/representatives.js";
import { transferMatrix } from "../../../src/classes/transfer.js";
import { dealInTurn } from "../../../src/classes/turns.js";
import { Random } from "../../../src/core/random.js";
import { classFigures } from "../../../src/reward/class-coverage.js";

function orders<T>(items: T[]): T[][] {
  if (items.length === 0) return [[]];
  return items.flatMap((item, index) => orders(items.toSpliced(index, 1)).map((rest) => [item, ...rest]));
}

it("deals samples as a cycle through the members would", () => {
  expect([...dealInTurn(64, ["a", "b", "c", "d", "e"]).values()]).toEqual([13, 13, 13, 13, 12]);
  expect([...dealInTurn(2, ["a", "b", "c"]).values()]).toEqual([1, 1, 0]);
});

it("gives coverage and best-of-k", () => {
  const figures = classFigures([
    { members: 5, proved: 2 },
    { members: 2, proved: 1 },
    { members: 3, proved: 0 },
    { members: 1, proved: 1 },
  ])!;
  expect(figures).toMatchObject({ classes: 4, covered: 3, coverage: 0.75 });
  // Of the 10 pairs of five members, 3 hold neither of the two that are proved.
  expect(figures.bestOfK).toEqual([
    { k: 1, coverage: expect.closeTo((2 / 5 + 1 / 2 + 0 + 1) / 4, 12) },
    { k: 2, coverage: expect.closeTo((7 / 10 + 1 + 0 + 1) / 4, 12) },
    { k: 4, coverage: 0.75 },
    { k: 5, coverage: 0.75 },
  ]);
  expect(classFigures([])).toBeUndefined();
});

it("chooses by pass rate, then a proof from elsewhere, then the fewest failures", () => {
  const rows = [
    { id: "failed", class: "a", samples: 8, correct: 0 },
    { id: "untried", class: "a", samples: 0, correct: 0 },
    { id: "rescued", class: "a", samples: 16, correct: 0, isRescued: 1 },
    { id: "often", class: "a", samples: 16, correct: 3 },
    { id: "best", class: "a", samples: 4, correct: 1 },
    { id: "alone", samples: 8, correct: 0 },
    { id: "only", class: "b", samples: 8, correct: 0 },
  ];
  expect(
    [1, 2, 3, 4].map((k) =>
      representatives(rows, k)
        .map(({ id }) => id)
        .join(" "),
    ),
  ).toEqual([
    "best alone only",
    "often best alone only",
    "rescued often best alone only",
    "untried rescued often best alone only",
  ]);
});

const rounds = (choosing: number, scoring: number) => ({
  choosing: { samples: 4, correct: choosing },
  scoring: { samples: 4, correct: scoring },
});

it("scores a choice on the second round alone", () => {
  const first = [
    [rounds(3, 2), rounds(0, 0)],
    [rounds(1, 0), rounds(2, 1)],
    [rounds(0, 0), rounds(0, 1)],
  ];
  // The first prover was lucky here, and the second cannot tell the members apart.
  const second = [
    [rounds(1, 0), rounds(0, 1)],
    [rounds(0, 1), rounds(0, 0)],
  ];
  const near = (values: number[]) => values.map((value) => expect.closeTo(value, 12));
  expect(transferMatrix([first, second], 1)).toEqual({
    k: 1,
    classes: 2,
    chosenBy: [near([(1 + 0) / 2, (0 + 1) / 2]), near([(0 + 1 / 2) / 2, (1 + 1 / 2) / 2])],
    uniform: near([(1 / 3 + 1 / 2) / 2, (2 / 3 + 1 / 2) / 2]),
  });
});

it("agrees with breaking ties in every possible order", () => {
  const random = new Random("ties");
  for (let trial = 0; trial < 100; trial++) {
    const one = () => rounds(random.below(3), Number(random.below(3) === 0));
    const members = Array.from({ length: 1 + random.below(5) }, () => [one(), one()]);
    const k = 1 + random.below(4);
    const share = (all: (typeof members)[]) =>
      all.filter((order) => order.slice(0, k).some(([, other]) => other!.scoring.correct > 0)).length /
      all.length;
    const ranked = orders(members).map((order) =>
      order.sort(([a], [b]) => b!.choosing.correct - a!.choosing.correct),
    );
    const { chosenBy, uniform } = transferMatrix([members], k);
    expect(chosenBy[0]![1]).toBeCloseTo(share(ranked), 12);
    expect(uniform[1]).toBeCloseTo(share(orders(members)), 12);
  }
});
