import { type ChatCompletionRequest, type FixtureResponse, LLMock } from "@copilotkit/aimock";

export type ModelScript = (
  request: ChatCompletionRequest,
  node: string,
) => FixtureResponse | Promise<FixtureResponse>;

export const PRICES = { mock: { input: 2, output: 10 } };

/** A model server on loopback that speaks both wire protocols, and answers from a script. */
export class MockModel {
  /** The node that made each call, in order. */
  readonly calls: string[] = [];
  readonly server = new LLMock({ port: 0, host: "127.0.0.1", chunkSize: 16_384 });

  static async start(script: ModelScript): Promise<MockModel> {
    const model = new MockModel();
    const response = (request: ChatCompletionRequest) => {
      const node = /You are "([^"]+)"/.exec(String(request.messages[0]?.content))?.[1] ?? "";
      model.calls.push(node);
      return script(request, node);
    };
    await model.server.addFixture({ match: { predicate: () => true }, response }).start();
    return model;
  }

  settings(provider = "openai-compatible") {
    return { provider, base_url: `${this.server.url}/v1`, name: "mock", prices: PRICES };
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.server.stop();
  }
}

/** In the words of both protocols. */
export function tokens(input: number, output: number) {
  return {
    prompt_tokens: input,
    completion_tokens: output,
    input_tokens: input,
    output_tokens: output,
  };
}

export function toolCall(name: string, input: object) {
  return { name, arguments: JSON.stringify(input) };
}

export function toolAnswers({ messages }: ChatCompletionRequest): string[] {
  return messages.filter(({ role }) => role === "tool").map(({ content }) => String(content));
}
