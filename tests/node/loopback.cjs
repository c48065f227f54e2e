// Preload (`node --require`) for programs with no option for their listen address: every TCP server
// binds 127.0.0.1. Each address that the system really bound is printed, so that a test can check it.
const dns = require("node:dns");
const net = require("node:net");

const listen = net.Server.prototype.listen;

net.Server.prototype.listen = function (...args) {
  const callback = typeof args.at(-1) === "function" ? args.pop() : undefined;
  const options = typeof args[0] === "object" && args[0] !== null ? args[0] : { port: args[0] ?? 0 };
  this.once("listening", () => console.log(`bound ${JSON.stringify(this.address())}`));
  // Without a host, `listen` binds at once, and some programs rely on that. So the lookup must not wait.
  const lookup = dns.lookup;
  dns.lookup = (address, _, done) => done(null, [{ address, family: 4 }]);
  try {
    return listen.call(this, { port: Number(options.port), host: "127.0.0.1" }, callback);
  } finally {
    dns.lookup = lookup;
  }
};
