import { distinct } from '../../../../graph/collections.ts';
import { STANDARD_MODULES } from '../../../../languages/python/standard-modules.ts';
import { type Found, type Search, sitesMatching } from './search.ts';

const NAMED_MODULES = 3;
/** Distributions whose modules do not follow from their name. A lockfile does not list modules. */
const MODULES = new Map(
  `apache-airflow:airflow attrs:attr,attrs beautifulsoup4:bs4 biopython:Bio discord-py:discord
  django-cors-headers:corsheaders django-filter:django_filters djangorestframework:rest_framework
  djangorestframework-simplejwt:rest_framework_simplejwt dnspython:dns faiss-cpu:faiss gitpython:git
  google-api-python-client:googleapiclient google-auth:google.auth,google.oauth2 grpcio:grpc grpcio-tools:grpc_tools
  ipython:IPython kafka-python:kafka markdown-it-py:markdown_it matplotlib:matplotlib,mpl_toolkits,pylab
  msgpack-python:msgpack mysql-connector-python:mysql mysqlclient:MySQLdb opencv-contrib-python:cv2 opencv-python:cv2
  opencv-python-headless:cv2 paho-mqtt:paho pdfminer-six:pdfminer pillow:PIL protobuf:google.protobuf
  psycopg-binary:psycopg psycopg2-binary:psycopg2 pycrypto:Crypto pycryptodome:Crypto pycryptodomex:Cryptodome
  pygithub:github pygobject:gi pyjwt:jwt pymongo:pymongo,bson,gridfs pymupdf:pymupdf,fitz pynacl:nacl pyopenssl:OpenSSL
  pysaml2:saml2 pyserial:serial pysocks:socks pytest:pytest,_pytest python-multipart:multipart,python_multipart
  python-telegram-bot:telegram python3-saml:onelogin pywin32:win32api,win32com,win32con pyyaml:yaml pyzmq:zmq
  ruamel-yaml:ruamel.yaml scikit-image:skimage scikit-learn:sklearn setuptools:setuptools,pkg_resources
  social-auth-app-django:social_django social-auth-core:social_core tensorflow-cpu:tensorflow tensorflow-gpu:tensorflow
  websocket-client:websocket`
    .split(/\s+/)
    .map((each) => each.split(':') as [string, string]),
);
/** Many distributions share each of these packages. */
const NAMESPACE = /^(?:google|azure|zope|jaraco|backports|opentelemetry|sphinxcontrib)-/;

/** "Not imported" is claimed only when every other import is accounted for, since a module may have any name. */
export async function pythonImports(search: Search): Promise<Found> {
  const { lockfile, locked, sites } = search;
  const locks = new Set(lockfile.packages.map(({ name }) => name));
  const modules = modulesOf(locked.name, locks);
  const tops = modules.map((module) => module.toLowerCase());
  const found = sites.filter(({ name }) => tops.includes(name.toLowerCase()));
  for (const module of modules.filter((each) => each.includes('.'))) {
    // The graph names only the top package.
    const [parent, last] = [module.replace(/\.\w+$/, ''), module.replace(/.*\./, '')];
    const forms = String.raw`(?:import|from) +${module}\b|from +${parent} +import +(?:[^\n(]*|\([^)]*)\b${last}\b`;
    found.push(...(await sitesMatching(search, parent, '.py', new RegExp(`^[ \t]*(?:${forms})`, 'm'))));
  }

  const explained = new Set(
    [...locks].flatMap((name) => modulesOf(name, locks).map((each) => each.split('.')[0]!.toLowerCase())),
  );
  const unexplained = distinct(sites.map(({ name }) => name))
    .filter((name) => !STANDARD_MODULES.has(name) && !explained.has(name.toLowerCase()))
    .sort();
  let doubt: string | undefined;
  if (MODULES.has(locked.name)) doubt = undefined;
  else if (NAMESPACE.test(locked.name)) doubt = `none imports ${modules[0]}, but its modules may have other names`;
  else if (unexplained.length > 0) {
    const some =
      unexplained.slice(0, NAMED_MODULES).join(', ') + (unexplained.length > NAMED_MODULES ? ' or others' : '');
    doubt = `none imports ${modules[0]}, but it is not known which distribution provides ${some}`;
  }
  return { sites: found, words: modules.map((module) => module.split('.')[0]!), doubt };
}

function modulesOf(distribution: string, locked: ReadonlySet<string>): string[] {
  const known = MODULES.get(distribution);
  if (known) return known.split(',');
  if (NAMESPACE.test(distribution)) return [distribution.replaceAll('-', '.')];
  // `python-dateutil` gives `dateutil`, unless that name is taken.
  const bare = distribution.replace(/^(?:python3?|django)-|-(?:python|py|binary)$/, '');
  const isFree = !locked.has(bare) && !STANDARD_MODULES.has(bare);
  return distinct([distribution, ...(isFree ? [bare] : [])]).map((each) => each.replaceAll('-', '_'));
}
