export class ApiError extends Error {
  constructor(readonly status: number) {
    super(`Request failed with ${status}`);
  }
}

export interface Api {
  get<T>(path: string): Promise<T>;
  post<T>(path: string, body?: unknown): Promise<T>;
}

export function createApi(baseUrl: string): Api {
  async function request<T>(path: string, init: RequestInit): Promise<T> {
    const response = await fetch(baseUrl + path, { cache: 'no-store', ...init });
    if (!response.ok) throw new ApiError(response.status);
    return response.json();
  }
  return {
    get: (path) => request(path, { method: 'GET' }),
    post: (path, body) => request(path, { method: 'POST', body: JSON.stringify(body) }),
  };
}
