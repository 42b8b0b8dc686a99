# One image for every service: the command chooses which.
FROM node:24-bookworm-slim AS build
WORKDIR /app
COPY . .
RUN npm run setup \
 && rm -rf node_modules \
 && npm run --silent pnpm -- install --frozen-lockfile --prod --ignore-scripts --reporter=silent

FROM node:24-bookworm-slim
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY LICENSE ./
COPY proto proto
COPY config config
COPY presets presets
COPY scripts/healthcheck.mjs scripts/
# A new volume takes its owner from the folder that it is mounted on.
RUN ln -s /app/dist/logbuddy.js /usr/local/bin/logbuddy \
 && install -d -o node -g node /var/lib/logbuddy /var/log/app

USER node
ENV LOGBUDDY_CONFIG_DIR=/app/config LOGBUDDY_DATA_DIR=/var/lib/logbuddy
EXPOSE 8000 8080 8081 9090
HEALTHCHECK --interval=10s --timeout=5s --start-period=10s CMD ["node", "scripts/healthcheck.mjs", "8000"]
ENTRYPOINT ["logbuddy"]
CMD ["up"]
