// Resolves the name `query` as a container's network would, so that the gateway and the query service see the real name.
const dns = require('node:dns');

const { lookup } = dns;
dns.lookup = (name, ...rest) => lookup(name === 'query' ? '127.0.0.1' : name, ...rest);
