/-
A hash of a tree with variables that depends neither on how they are numbered, nor on the order of unordered children.
Variables are told apart by colour refinement, as in a canonical labelling of a graph.
-/
import Std.Data.HashMap

namespace StpChecker

structure TermNode where
  label : UInt64
  /-- Positions in the tree, which lists a node after its children. -/
  children : Array Nat := #[]
  isOrdered : Bool := true
  /-- The variable that it binds or stands for. -/
  variable? : Option Nat := none
  deriving Inhabited

/-- One for each variable. -/
private abbrev Colours := Array UInt64

/-- Counts down the nodes that may still be visited. -/
private abbrev LabelM := ReaderT (Array TermNode) (StateM Nat)

/-- About a second's work. -/
private def maxVisits := 20000000

/-- SplitMix64's finaliser. `mixHash` is too close to linear for hashes that are added up. -/
private def mix (left right : UInt64) : UInt64 :=
  let bits := left * 0x9e3779b97f4a7c15 + right + 1
  let bits := (bits ^^^ (bits >>> 30)) * 0xbf58476d1ce4e5b9
  let bits := (bits ^^^ (bits >>> 27)) * 0x94d049bb133111eb
  bits ^^^ (bits >>> 31)

private def subtreeHashes (tree : Array TermNode) (colours : Colours) : Array UInt64 :=
  tree.foldl (init := #[]) fun hashes node =>
    let own := node.variable?.elim node.label (mix node.label colours[·]!)
    hashes.push <|
      if node.isOrdered then node.children.foldl (mix · hashes[·]!) own
      else mix own (node.children.foldl (· + hashes[·]!) 0)

/-- Each colour takes in the places where its variable stands. -/
private def recolour (tree : Array TermNode) (colours : Colours) : Colours := Id.run do
  let hashes := subtreeHashes tree colours
  let mut places := Array.replicate tree.size (0 : UInt64)
  let mut colours := colours
  for step in [0:tree.size] do
    let index := tree.size - 1 - step
    let node := tree[index]!
    let place := mix places[index]! hashes[index]!
    if let some number := node.variable? then colours := colours.modify number (· + place)
    for position in [0:node.children.size] do
      places := places.set! node.children[position]! (mix place (if node.isOrdered then position.toUInt64 else 0))
  return colours

private def classes (colours : Colours) : Std.HashMap UInt64 (Array Nat) :=
  (Array.range colours.size).groupByKey (colours[·]!)

private partial def refine (colours : Colours) : LabelM Colours := do
  if (← get) == 0 then return colours
  modify (· - (← read).size)
  let finer := recolour (← read) colours
  if (classes finer).size > (classes colours).size then refine finer else return finer

private def rootHash (colours : Colours) : LabelM UInt64 :=
  return (subtreeHashes (← read) colours).back!

/--
Of variables that still look alike, singles out the one that gives the least hash, until each has its own colour.
Only then is the tree hashed, so running out of visits can give one tree two hashes, but never two trees one.
-/
private partial def separate (colours : Colours) : LabelM UInt64 := do
  let shared := (classes colours).toArray.filter (·.2.size > 1)
  let some (_, alike) := shared.getMax? (·.1 < ·.1) | rootHash colours
  if (← get) == 0 then return ← rootHash (colours.mapIdx fun number colour => mix colour number.toUInt64)
  let mut outcomes := #[]
  for number in alike do
    let finer ← refine (colours.modify number (mix · 0))
    outcomes := outcomes.push (← rootHash finer, finer)
    -- Where trying each costs this much, they are most likely interchangeable.
    if (← get) < maxVisits / 2 then break
  separate (outcomes.getMax? (·.1 > ·.1)).get!.2

def canonicalHash (tree : Array TermNode) (variables : Nat) : UInt64 :=
  (refine (.replicate variables 0) >>= separate).run tree |>.run' maxVisits

end StpChecker
