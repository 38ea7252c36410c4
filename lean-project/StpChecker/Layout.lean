/- Proofs that share a step may lay it out differently, so a message on it moves with the tokens that it marks. -/
import Lean

namespace StpChecker
open Lean

def tokensOf (stx : Syntax) : Array Syntax := Id.run do
  let mut tokens := #[]
  for part in stx.topDown do
    if part.isAtom || part.isIdent then tokens := tokens.push part
  return tokens

/-- A step as it stands in one text. -/
structure Layout where
  stx : Syntax
  fileMap : FileMap

/-- `side` is a token's start or its end. A token that a macro made may span any text, so only its sides count. -/
private def Layout.movePosition (source target : Layout) (side : Syntax → Option String.Pos.Raw) (position : Position) :
    Position :=
  let offset := source.fileMap.ofPosition position
  let tokens := tokensOf source.stx
  let holds (token : Syntax) := token.getHeadInfo matches .original .. && token.getRange?.any (·.contains offset)
  let moved? : Option String.Pos.Raw := do
    let index ← tokens.findIdx? (side · == some offset) <|> tokens.findIdx? holds
    let here ← side tokens[index]!
    let there ← (tokensOf target.stx)[index]?.bind side
    return ⟨there.byteIdx + offset.byteIdx - here.byteIdx⟩
  target.fileMap.toPosition ((moved? <|> side target.stx).getD 0)

def Layout.move (source target : Layout) (message : Message) : Message :=
  { message with
    pos := source.movePosition target (·.getPos?) message.pos
    endPos := message.endPos.map (source.movePosition target (·.getTailPos?)) }

end StpChecker
