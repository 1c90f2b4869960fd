import { parse } from "shell-quote";

/** The words of each command in a script. A variable reads as nothing. */
export function simpleCommands(text: string): string[][] {
  return text
    .replace(/\\\r?\n/g, " ")
    .split(/\r?\n/)
    .flatMap((line) => {
      const commands: string[][] = [[]];
      let isRedirected = false;
      for (const token of tokensOf(line)) {
        const operator = typeof token !== "string" && "op" in token ? token.op : undefined;
        if (operator && operator !== "glob" && !/^[<>]/.test(operator)) commands.push([]);
        else if (typeof token === "string" && !isRedirected) commands.at(-1)?.push(token);
        else if (typeof token !== "string" && "pattern" in token)
          commands.at(-1)?.push(token.pattern);
        isRedirected = /^[<>]/.test(operator ?? "");
      }
      // A program that is only a variable could be anything.
      return commands.map((words) =>
        words[0] === "" && words.length > 1 ? ["?", ...words] : words,
      );
    });
}

function tokensOf(line: string): ReturnType<typeof parse> {
  try {
    return parse(line);
  } catch {
    return ["?"];
  }
}
