/** English function words, by grammatical class. They carry no subject, so queries drop them. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  [
    "a an the this that these those each every all any some both either neither no other such",
    "same own few more most much many",
    "i me my myself we us our ours ourselves you your yours yourself he him his she her hers",
    "it its itself they them their theirs themselves",
    "what which who whom whose when where why how here there",
    "am is are was were be been being have has had having do does did doing",
    "can cannot could may might must shall should will would",
    "about above after against at before below between by down during for from in into of off",
    "on onto out over through to under until up upon via with within without",
    "and as because but if nor or since so than then though although whether while",
    "again also just not now once only too very",
  ].flatMap((words) => words.split(" ")),
);
