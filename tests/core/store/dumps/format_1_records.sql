-- A store as format 1 wrote it. It must open for ever, so it is never edited.
BEGIN TRANSACTION;
CREATE TABLE approvals (
	id TEXT NOT NULL,
	created_at TEXT NOT NULL,
	digest TEXT NOT NULL,
	status TEXT NOT NULL,
	expires_at TEXT NOT NULL,
	requester TEXT NOT NULL,
	agent TEXT NOT NULL,
	tool TEXT NOT NULL,
	summary TEXT NOT NULL,
	reason TEXT NOT NULL,
	scope TEXT,
	confirms TEXT,
	project TEXT,
	environment TEXT,
	provider TEXT,
	decided_by TEXT,
	decided_via TEXT,
	denial TEXT,
	preview JSON NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO "approvals" VALUES('apr_14c6b2cdcee4','2027-01-05T18:51:48.098127Z','6f65d882f33a0571fd96a65ebebbff69f1080600c5ea464ca9ad03a343333f8a','approved','2027-01-05T19:06:48.123Z','local','test','deploy','ship','Production.','7a646bb1427a872771587576d925793bd088987e4c43e03865fda5867d074024',NULL,NULL,NULL,NULL,'a person','test',NULL,'{"what": ["ship", 1]}');
CREATE TABLE audit (
	seq INTEGER NOT NULL,
	timestamp TEXT NOT NULL,
	tool TEXT NOT NULL,
	summary TEXT NOT NULL,
	result TEXT NOT NULL,
	agent TEXT NOT NULL,
	requester TEXT NOT NULL,
	project TEXT,
	environment TEXT,
	provider TEXT,
	resource TEXT,
	decision TEXT,
	error TEXT,
	approval_id TEXT,
	approved_by TEXT,
	approved_via TEXT,
	change BOOLEAN NOT NULL,
	follows BIGINT,
	hash TEXT NOT NULL,
	PRIMARY KEY (seq)
);
INSERT INTO "audit" VALUES(1,'2027-01-05T18:51:47.999Z','create_project','Created the project acme-crm','success','test','local','acme-crm',NULL,NULL,NULL,'allow',NULL,NULL,NULL,NULL,1,NULL,'35ab255a16ffb2bf197f65bac0e627383e9cc26d64c3fd5e4499dfbc51d53cc5');
INSERT INTO "audit" VALUES(2,'2027-01-05T18:51:48.022Z','add_environment','Added acme-crm/production (production)','success','test','local','acme-crm','production',NULL,NULL,'allow',NULL,NULL,NULL,NULL,1,NULL,'f5fa76023c409cee0cf20c726a9a824b6ebafd5b41fed373541c946f8c45203d');
INSERT INTO "audit" VALUES(3,'2027-01-05T18:51:48.075Z','set_policy_rule','Added rule_6478778c48ea: block project=acme-crm, live=true','success','test','local','acme-crm',NULL,NULL,NULL,'allow',NULL,NULL,NULL,NULL,1,NULL,'c587dd6868698086bd055b3fa5c30ae7dec193fd957d45fc35ce1e4e8d245a0c');
INSERT INTO "audit" VALUES(4,'2027-01-05T18:51:48.085Z','write_project_memory','Wrote the note mem_ab57e3b9f32b','success','test','local','acme-crm','production',NULL,NULL,'allow',NULL,NULL,NULL,NULL,0,NULL,'fa1966af6d45230611f91f77c664cd7018612676cdcbe2e369b979234933369f');
INSERT INTO "audit" VALUES(5,'2027-01-05T18:51:48.125Z','approve','Approved: ship','success','test','local',NULL,NULL,NULL,NULL,NULL,NULL,'apr_14c6b2cdcee4','a person','test',0,NULL,'965af8a00e488b53282f7c867e6fdfff3cc8d16c1b3e0678ab14fdbc7b13b35a');
INSERT INTO "audit" VALUES(6,'2027-01-05T18:51:48.142Z','tool','intent','success','test','local',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,1,NULL,'f8700c16bdefc505c871cb6e3c31457ea0e8a557cb03ee9cfec0d4a0c590837c');
INSERT INTO "audit" VALUES(7,'2027-01-05T18:51:48.146Z','tool','Größe 数据 🙂 ''; -- %s :name \','success','test','local',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,6,'00c997c0b1b905bbfcceab4063bff61c518e67984bcdec65d12462f126a4cf3e');
INSERT INTO "audit" VALUES(8,'2027-01-05T18:51:48.175Z','create_token','Created ci (agent) for acme-crm','success','test','local',NULL,NULL,NULL,NULL,'allow',NULL,NULL,NULL,NULL,1,NULL,'8ebca62629ec33fea0576c44a72dfa83d5619e65ad5b3e5b3b08d473b7d61104');
CREATE TABLE environments (
	id TEXT NOT NULL,
	created_at TEXT NOT NULL,
	project_id TEXT NOT NULL,
	name TEXT NOT NULL,
	kind TEXT NOT NULL,
	PRIMARY KEY (id),
	UNIQUE (project_id, name),
	FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
INSERT INTO "environments" VALUES('env_8796176c40c7','2027-01-05T18:51:48.021189Z','proj_04793ca28ffb','production','production');
CREATE TABLE imports (
	id TEXT NOT NULL,
	created_at TEXT NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO "imports" VALUES('state.json','2027-01-05T18:51:48.164399Z');
CREATE TABLE mappings (
	id TEXT NOT NULL,
	created_at TEXT NOT NULL,
	environment_id TEXT NOT NULL,
	provider TEXT NOT NULL,
	origin TEXT NOT NULL,
	component TEXT,
	account TEXT,
	resource JSON NOT NULL,
	confirmed BOOLEAN NOT NULL,
	PRIMARY KEY (id),
	FOREIGN KEY(environment_id) REFERENCES environments (id) ON DELETE CASCADE
);
INSERT INTO "mappings" VALUES('map_5112f2af26ef','2027-01-05T18:51:48.024453Z','env_8796176c40c7','vercel','person',NULL,NULL,'{"projectId": "Gr\u00f6\u00dfe \u6570\u636e \ud83d\ude42 ''; -- %s :name \\"}',1);
CREATE TABLE notes (
	id TEXT NOT NULL,
	created_at TEXT NOT NULL,
	project_id TEXT NOT NULL,
	note TEXT NOT NULL,
	author TEXT NOT NULL,
	environment TEXT,
	tags JSON NOT NULL,
	PRIMARY KEY (id),
	FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
INSERT INTO "notes" VALUES('mem_ab57e3b9f32b','2027-01-05T18:51:48.084394Z','proj_04793ca28ffb','Größe 数据 🙂 ''; -- %s :name \','person (test)','production','["db"]');
CREATE TABLE projects (
	id TEXT NOT NULL,
	created_at TEXT NOT NULL,
	slug TEXT NOT NULL,
	name TEXT NOT NULL,
	description TEXT,
	PRIMARY KEY (id),
	UNIQUE (slug)
);
INSERT INTO "projects" VALUES('proj_04793ca28ffb','2027-01-05T18:51:47.993620Z','acme-crm','Acme CRM','Größe 数据 🙂 ''; -- %s :name \');
CREATE TABLE rules (
	id TEXT NOT NULL,
	created_at TEXT NOT NULL,
	effect TEXT NOT NULL,
	origin TEXT NOT NULL,
	description TEXT,
	expires_at TEXT,
	"match" JSON NOT NULL,
	priority INTEGER NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO "rules" VALUES('rule_6478778c48ea','2027-01-05T18:51:48.053049Z','block','person',NULL,NULL,'{"project": "acme-crm", "live": true}',-5);
CREATE TABLE selections (
	id TEXT NOT NULL,
	created_at TEXT NOT NULL,
	project_id TEXT NOT NULL,
	requester TEXT NOT NULL,
	PRIMARY KEY (id),
	FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
INSERT INTO "selections" VALUES('sel_afee324bb3c5','2027-01-05T18:51:48.094382Z','proj_04793ca28ffb','local');
CREATE TABLE state (
	version INTEGER NOT NULL,
	revision TEXT NOT NULL,
	digest_key TEXT NOT NULL,
	audit_hash TEXT NOT NULL,
	audit_seq BIGINT NOT NULL
);
INSERT INTO "state" VALUES(1,'83bba9390884adb8','b21c3a3c0485450ad43da520d3e04d6abb620e3679ce8178c6435612e270d571','8ebca62629ec33fea0576c44a72dfa83d5619e65ad5b3e5b3b08d473b7d61104',8);
CREATE TABLE tokens (
	id TEXT NOT NULL,
	created_at TEXT NOT NULL,
	name TEXT NOT NULL,
	role TEXT NOT NULL,
	hash TEXT NOT NULL,
	revoked_at TEXT,
	projects JSON,
	PRIMARY KEY (id),
	UNIQUE (hash)
);
INSERT INTO "tokens" VALUES('tok_22f43509cc10','2027-01-05T18:51:48.170018Z','ci','agent','3e94001345d8ce262b2f9ce9fdac96a54499816a53a634b6f9e0b245bc69ab4b',NULL,'["acme-crm"]');
CREATE TABLE unsettled (
	id TEXT NOT NULL,
	created_at TEXT NOT NULL,
	digest TEXT NOT NULL,
	PRIMARY KEY (id),
	UNIQUE (digest)
);
INSERT INTO "unsettled" VALUES('write','2027-01-05T18:51:48.150813Z','digest');
CREATE INDEX approvals_by_status ON approvals (status, expires_at);
CREATE INDEX approvals_by_digest ON approvals (digest);
CREATE INDEX audit_by_provider ON audit (project, provider, seq);
CREATE INDEX audit_changes ON audit (project, seq) WHERE change = 1;
CREATE INDEX audit_by_project ON audit (project, seq);
CREATE INDEX audit_outcomes ON audit (follows) WHERE follows IS NOT NULL;
CREATE INDEX audit_by_environment ON audit (project, environment, seq);
CREATE INDEX notes_by_project ON notes (project_id, created_at);
COMMIT;
