import { useEffect, useRef, useState } from 'preact/hooks';
import { ApiError, api, signIn } from '../api.ts';
import { Failure } from '../parts/basics.tsx';

const REFUSED = new ApiError(401, 'that is not the token');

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
      await api('api/v1/status', { headers: { authorization: `Bearer ${token}` } });
      signIn(token, form.has('remember'));
    } catch (failure) {
      setError((failure as ApiError).status === 401 ? REFUSED : (failure as ApiError));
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
          Sign in with the value of <code>LOGBUDDY_TOKEN</code> that the services were started with.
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
