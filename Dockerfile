# A team's server. docs/teams.md says how to run it.
FROM python:3.15-slim AS build
COPY . /source
RUN python -m venv /opt/offlocal \
    && cd /source \
    && /opt/offlocal/bin/pip install --no-cache-dir ".[postgres,otel]" \
        ./plugins/offlocal-console \
        ./plugins/offlocal-github \
        ./plugins/offlocal-railway \
        ./plugins/offlocal-stripe \
        ./plugins/offlocal-supabase \
        ./plugins/offlocal-vercel

FROM python:3.15-slim
COPY --from=build /opt/offlocal /opt/offlocal
RUN useradd --uid 10001 --create-home offlocal
USER 10001
WORKDIR /home/offlocal
ENV PATH=/opt/offlocal/bin:$PATH \
    OFFLOCAL_HOME=/home/offlocal/state \
    HTTP_HOST=0.0.0.0
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=15s --start-period=30s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/health'); raise SystemExit(c.getresponse().status != 200)"]
CMD ["offlocal", "serve"]
