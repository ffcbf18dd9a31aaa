// Stands in for the MCP client's Node shims, which bring in Ajv to check results against output schemas.
// src/tools/mcp/server-tools.ts passes no such schema, so the validator is never called.
export const CORS_IS_POSSIBLE = false;
export class DefaultJsonSchemaValidator {}
