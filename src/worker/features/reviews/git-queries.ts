import type { ObjectReader } from "../../../core/git/reader.ts";
import { reviewedDiff } from "../../../core/reviews/display.ts";
import { type Piece, pieceText, planRound } from "../../../core/reviews/plan.ts";
import { locate, type Place, type Raised, type Sources } from "../../../core/reviews/replies.ts";
import { gitQueries } from "../../platform/object-store/git-query.ts";

export const reviewQueries = gitQueries("reviews", {
  planRound,
  reviewedDiff,
  pieceTexts: (objects: ObjectReader, pieces: Piece[]): (string | undefined)[] =>
    pieces.map((piece) => pieceText(objects, piece)),
  locateQuotes: (
    objects: ObjectReader,
    { findings, ...sources }: Sources & { findings: Raised[] },
  ): (Place | undefined)[] => findings.map((finding) => locate(objects, finding, sources)),
});
