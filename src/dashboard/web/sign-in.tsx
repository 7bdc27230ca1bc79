import type { VNode } from 'preact';
import { Problem } from './parts.js';
import { hasToken, keepToken } from './server.js';

export function SignIn(): VNode {
  const submit = (event: Event): void => {
    event.preventDefault();
    keepToken((new FormData(event.target as HTMLFormElement).get('token') as string).trim());
    location.reload();
  };
  return (
    <main>
      <form class="card sign-in" onSubmit={submit}>
        <h2>This dashboard needs its token</h2>
        {hasToken() && <Problem>That token was refused.</Problem>}
        <input name="token" type="password" aria-label="Token" pattern="\s*[!-~]+\s*" required autofocus />
        <button class="button">Sign in</button>
      </form>
    </main>
  );
}
