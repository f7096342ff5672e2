import * as z from 'zod';
import { STATUS_BY_CODE } from '../../../contracts/error-body.ts';
import type { Operation } from '../../../contracts/operation.ts';
import { operationNamed, OPERATIONS } from '../../../contracts/operations/registry.ts';

export function openApiDocument(version: string): object {
  const failure = z.object({ error: z.object({ code: z.enum(Object.keys(STATUS_BY_CODE)), message: z.string() }) });
  const statuses = Object.entries(STATUS_BY_CODE).map(([code, status]) => `${status} ${code}`);
  return {
    openapi: '3.1.0',
    info: { title: 'Codeatlas', version },
    security: [{ token: [] }],
    paths: Object.fromEntries(OPERATIONS.map(({ name }) => [`/v1/${name}`, { post: route(operationNamed(name)) }])),
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      responses: { Failure: { description: statuses.join(', '), content: jsonContent(failure, 'output') } },
    },
  };
}

function route({ name, description, toolset, input, output }: Operation): object {
  return {
    operationId: name,
    description,
    tags: [toolset],
    requestBody: { required: !input.safeParse({}).success, content: jsonContent(input, 'input') },
    responses: {
      200: {
        description: 'The answer.',
        content: { ...jsonContent(output, 'output'), 'text/plain': { schema: { type: 'string' } } },
      },
      default: { $ref: '#/components/responses/Failure' },
    },
  };
}

function jsonContent(schema: z.ZodType, io: 'input' | 'output'): object {
  return { 'application/json': { schema: { ...z.toJSONSchema(schema, { io }), $schema: undefined } } };
}
