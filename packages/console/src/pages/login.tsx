import { useEffect, useRef, useState } from 'preact/hooks';
import { ApiError, api } from '../api.ts';
import { Failure } from '../parts/basics.tsx';
import { signIn } from '../session.ts';

const REFUSED = new ApiError(401, 'LogBuddy does not know this token');
const ONLY_INGESTS = new ApiError(403, 'this token may only push logs');

export function Login() {
  const [error, setError] = useState<ApiError>();
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    document.title = 'Sign in · LogBuddy';
    input.current!.focus();
  }, []);

  async function submit(submission: SubmitEvent) {
    submission.preventDefault();
    const form = new FormData(submission.target as HTMLFormElement);
    const token = String(form.get('token')).trim();
    try {
      if (/[^!-~]/.test(token)) throw REFUSED;
      await api('api/v1/me', { headers: { authorization: `Bearer ${token}` } });
      signIn(token, form.has('remember'));
    } catch (failure) {
      const error = failure as ApiError;
      setError([REFUSED, ONLY_INGESTS].find(({ status }) => status === error.status) ?? error);
      input.current!.select();
    }
  }

  return (
    <main class="login">
      <form class="card form" onSubmit={submit}>
        <h1 class="brand">
          <img src="icon.svg" alt="" width="32" height="32" /> LogBuddy
        </h1>
        <p class="muted">
          Sign in with your own token, or with the value of <code>LOGBUDDY_TOKEN</code>.
        </p>
        <label class="field">
          <span>Token</span>
          <input ref={input} name="token" type="password" autocomplete="current-password" required />
        </label>
        <label class="check">
          <input name="remember" type="checkbox" /> Stay signed in on this device
        </label>
        {error && <Failure error={error} />}
        <button type="submit" class="primary">
          Sign in
        </button>
      </form>
    </main>
  );
}
