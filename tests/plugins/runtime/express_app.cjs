const express = require("express");
const pino = require("pino")({}, require("pino").destination({ sync: true }));
const { createLogger, format, transports } = require("winston");

const winston = createLogger({
  format: format.combine(format.errors({ stack: true }), format.json()),
  transports: [new transports.Console()],
});
const app = express();

app.get("/log", (request, response) => {
  pino.warn({ cart: 7, password: "plain-words" }, "from pino");
  pino.error({ err: new RangeError("no stock") }, "reserving");
  winston.info("from winston", { cart: 8 });
  winston.error(new SyntaxError("bad coupon"));
  console.log("mailing with", process.env.MAIL_PASSWORD);
  response.end();
});
app.get("/fail", (request) => request.cart.id);
app.get("/crash", (request, response) => {
  response.end(() =>
    setImmediate(() => {
      throw new Error("out of mugs");
    }),
  );
});
app.listen(process.env.PORT, "127.0.0.1");
