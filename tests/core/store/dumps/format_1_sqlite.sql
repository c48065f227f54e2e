-- A store written by offlocal at format 1 (277f82e), through the guard with the box provider. Never regenerate it.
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
INSERT INTO "approvals" VALUES('apr_eff69a67530b','2027-01-02T12:00:00.178077Z','733bd60cafb6a0bcdaef3cd0baf1cc119c4a3404f08354ecbb7f26251369cae2','pending','2027-01-03T12:00:00.178Z','local','test-agent','write_box','Write expired','Changes in production need approval by default.','4da0df858c53672bf5766bca3583931fc43d8b04fbc5f1ac99adf538f4c78841',NULL,'acme-crm','production','box',NULL,NULL,NULL,'{"project": "acme-crm", "environment": "production (production)", "account": "default", "resource": "box box_prod", "action": "write_box: Write expired", "text": "expired"}');
INSERT INTO "approvals" VALUES('apr_50465d81d7ff','2027-01-02T12:00:00.184037Z','71067b0a980ba8c9c9f54f7bb70e645e5f02f596c0d22279f8bdb3d261d69f26','approved','2027-01-02T12:15:00.191Z','local','test-agent','write_box','Write approved and expired','Changes in production need approval by default.','4da0df858c53672bf5766bca3583931fc43d8b04fbc5f1ac99adf538f4c78841',NULL,'acme-crm','production','box','reviewer','test',NULL,'{"project": "acme-crm", "environment": "production (production)", "account": "default", "resource": "box box_prod", "action": "write_box: Write approved and expired", "text": "approved and expired"}');
INSERT INTO "approvals" VALUES('apr_596eb7dd66d5','2027-01-04T12:00:00.194649Z','3723aab6ce8e44e8a665138b357c9276d3162c5dd6a650b8e0d8d67beefff684','pending','2027-01-05T12:00:00.194Z','local','test-agent','write_box','Write pending','Changes in production need approval by default.','4da0df858c53672bf5766bca3583931fc43d8b04fbc5f1ac99adf538f4c78841',NULL,'acme-crm','production','box',NULL,NULL,NULL,'{"project": "acme-crm", "environment": "production (production)", "account": "default", "resource": "box box_prod", "action": "write_box: Write pending", "text": "pending"}');
INSERT INTO "approvals" VALUES('apr_af89573cf021','2027-01-04T12:00:00.197953Z','7eb22ebbe45bb070652341bc46bfa282542f97a4e6cc8207ab317a2d061e74e6','approved','2027-01-04T12:15:00.200Z','local','test-agent','write_box','Write approved','Changes in production need approval by default.','4da0df858c53672bf5766bca3583931fc43d8b04fbc5f1ac99adf538f4c78841',NULL,'acme-crm','production','box','reviewer','test',NULL,'{"project": "acme-crm", "environment": "production (production)", "account": "default", "resource": "box box_prod", "action": "write_box: Write approved", "text": "approved"}');
INSERT INTO "approvals" VALUES('apr_75ba9db1bdec','2027-01-04T12:00:00.203097Z','8594cc6185fa267d97ea1e29dc81fff7626a2db8c3133ab5b6e74bf1d555960c','closed','2027-01-04T12:15:00.205Z','local','test-agent','write_box','Write used','Changes in production need approval by default.','4da0df858c53672bf5766bca3583931fc43d8b04fbc5f1ac99adf538f4c78841',NULL,'acme-crm','production','box','reviewer','test',NULL,'{"project": "acme-crm", "environment": "production (production)", "account": "default", "resource": "box box_prod", "action": "write_box: Write used", "text": "used"}');
INSERT INTO "approvals" VALUES('apr_61ea8b651825','2027-01-04T12:00:00.239063Z','87aeb8c912062a3311fac04c14ad678221d1363bd853e0c84014602cf338c1ac','closed','2027-01-04T12:15:00.242Z','local','test-agent','write_box','Write failed','Changes in production need approval by default.','4da0df858c53672bf5766bca3583931fc43d8b04fbc5f1ac99adf538f4c78841',NULL,'acme-crm','production','box','reviewer','test',NULL,'{"project": "acme-crm", "environment": "production (production)", "account": "default", "resource": "box box_prod", "action": "write_box: Write failed", "text": "failed"}');
INSERT INTO "approvals" VALUES('apr_ace2cb74ca2f','2027-01-04T12:00:00.249241Z','c7c2dfc2728d349fff16815dab16dc8ef5a463d45d8216ebe1fb518817f10f4b','denied','2027-01-05T12:00:00.251Z','local','test-agent','write_box','Write denied','Changes in production need approval by default.','4da0df858c53672bf5766bca3583931fc43d8b04fbc5f1ac99adf538f4c78841',NULL,'acme-crm','production','box','reviewer','test','Not now','{"project": "acme-crm", "environment": "production (production)", "account": "default", "resource": "box box_prod", "action": "write_box: Write denied", "text": "denied"}');
INSERT INTO "approvals" VALUES('apr_72e36d4cb744','2027-01-04T12:00:00.254238Z','2f0e54afa2460ea5fb83f58be450d73b6a0f976c94702f29b7c415302d6d316e','closed','2027-01-05T12:00:00.256Z','local','test-agent','write_box','Write denied and received','Changes in production need approval by default.','4da0df858c53672bf5766bca3583931fc43d8b04fbc5f1ac99adf538f4c78841',NULL,'acme-crm','production','box','reviewer','test',NULL,'{"project": "acme-crm", "environment": "production (production)", "account": "default", "resource": "box box_prod", "action": "write_box: Write denied and received", "text": "denied and received"}');
INSERT INTO "approvals" VALUES('apr_dab20a5a2e78','2027-01-04T12:00:00.262112Z','a2161d8980be3ab5bab4c87adad4165fdf31209efc433a31598a12631ea5d7d9','denied','2027-01-05T12:00:00.266Z','local','test-agent','write_box','Write revoked','Changes in production need approval by default.','4da0df858c53672bf5766bca3583931fc43d8b04fbc5f1ac99adf538f4c78841',NULL,'acme-crm','production','box','reviewer','test',NULL,'{"project": "acme-crm", "environment": "production (production)", "account": "default", "resource": "box box_prod", "action": "write_box: Write revoked", "text": "revoked"}');
INSERT INTO "approvals" VALUES('apr_d4fb7282bdd3','2027-01-04T12:00:00.268637Z','46049a0471d56e3151c0e2fa354d22eb41955317691e149171ea69f7ec07c737','closed','2027-01-05T12:00:00.273Z','local','test-agent','write_box','Write revoked and received','Changes in production need approval by default.','4da0df858c53672bf5766bca3583931fc43d8b04fbc5f1ac99adf538f4c78841',NULL,'acme-crm','production','box','reviewer','test',NULL,'{"project": "acme-crm", "environment": "production (production)", "account": "default", "resource": "box box_prod", "action": "write_box: Write revoked and received", "text": "revoked and received"}');
INSERT INTO "approvals" VALUES('apr_214c204ebbbe','2027-01-04T12:00:00.278193Z','25c952de353a83d6940797c00f71e813c481a34ed40c56c8f52d8ce12d71a48a','closed','2027-01-05T12:00:00.278Z','local','test-agent','write_box','Write superseded','Changes in production need approval by default.','4da0df858c53672bf5766bca3583931fc43d8b04fbc5f1ac99adf538f4c78841',NULL,'acme-crm','production','box',NULL,NULL,NULL,'{"project": "acme-crm", "environment": "production (production)", "account": "default", "resource": "box box_prod", "action": "write_box: Write superseded", "text": "superseded"}');
INSERT INTO "approvals" VALUES('apr_8383f83e1ed7','2027-01-04T12:00:00.290775Z','ac6dd9e546855fa78f2058acc19de9c27c165a5096b354d40a9be7e6855415ae','denied','2027-01-05T12:00:00.299Z','local','test-agent','pay_box','Pay revoked allowance','Changes in production need approval by default.','1b19fb92415d1e17c85cc0cf489308f628ba26fe3c813d09eedc38df3903693e',NULL,'acme-crm','production','box','reviewer','test',NULL,'{"project": "acme-crm", "environment": "production (production)", "account": "default", "resource": "box box_prod", "action": "pay_box: Pay revoked allowance", "text": "revoked allowance"}');
INSERT INTO "approvals" VALUES('apr_2fab7c4d7ab5','2027-01-04T12:00:00.301187Z','42fa3acd6b26811341e891f5ccf098139cbf13274bca4ecfa4209e64e4e1c3da','standing','2027-01-04T13:00:00.303Z','local','test-agent','pay_box','Pay allowance','Changes in production need approval by default.','1b19fb92415d1e17c85cc0cf489308f628ba26fe3c813d09eedc38df3903693e',NULL,'acme-crm','production','box','reviewer','test',NULL,'{"project": "acme-crm", "environment": "production (production)", "account": "default", "resource": "box box_prod", "action": "pay_box: Pay allowance", "text": "allowance"}');
INSERT INTO "approvals" VALUES('apr_208dfb563f66','2027-01-04T12:00:00.327218Z','d4588a7075f2f02895a494a5ab3c237823b412025c19ed60a6a608c6a3301509','closed','2027-01-05T12:00:00.327Z','ci','test-agent','write_box','Write token revoked','Changes in production need approval by default.','d1bed4526da7883b29cd990557f7247c1cbac754877e1d24923ac77ee2ba2790',NULL,'acme-crm','production','box',NULL,NULL,NULL,'{"project": "acme-crm", "environment": "production (production)", "account": "default", "resource": "box box_prod", "action": "write_box: Write token revoked", "text": "token revoked"}');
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
INSERT INTO "audit" VALUES(1,'2027-01-02T12:00:00.156Z','create_project','Created the project acme-crm','success','test','local','acme-crm',NULL,NULL,NULL,'allow',NULL,NULL,NULL,NULL,1,NULL,'a683fc94120fe3bb7b57cf6f3985caf630dd1a71204d6fff07d52e9024976f0e');
INSERT INTO "audit" VALUES(2,'2027-01-02T12:00:00.158Z','add_environment','Added acme-crm/staging (staging)','success','test','local','acme-crm','staging',NULL,NULL,'allow',NULL,NULL,NULL,NULL,1,NULL,'85a8625e7bf6a8e86f4a89d344a7563cb5ff8f0fd749c233bc0d1f737a150c56');
INSERT INTO "audit" VALUES(3,'2027-01-02T12:00:00.159Z','add_environment','Added acme-crm/production (production)','success','test','local','acme-crm','production',NULL,NULL,'allow',NULL,NULL,NULL,NULL,1,NULL,'772a9e7c5ac48b8600468c002b352de6a826051bbf711169fb8c9f380135560c');
INSERT INTO "audit" VALUES(4,'2027-01-02T12:00:00.169Z','map_provider_resource','Mapped box box_stage in acme-crm/staging','success','test','local','acme-crm','staging','box',NULL,'allow',NULL,NULL,NULL,NULL,1,NULL,'2ab2b7f9891a7ad4af25050abb0d21033e46b3024259e8cc60cf7664e97779a4');
INSERT INTO "audit" VALUES(5,'2027-01-02T12:00:00.171Z','map_provider_resource','Mapped box box_prod in acme-crm/production','success','test','local','acme-crm','production','box',NULL,'allow',NULL,NULL,NULL,NULL,1,NULL,'dc88d76eb42344db12a000ec7ba7af5f6a84d70874559389e1cdb6abe9283ca6');
INSERT INTO "audit" VALUES(6,'2027-01-02T12:00:00.182Z','write_box','Write expired','not_executed','test-agent','local','acme-crm','production','box','box_prod','approval_required','Write expired. Changes in production need approval by default.','apr_eff69a67530b',NULL,NULL,0,NULL,'d4a364963acf0c0b4ea18446bafd4014188a3eecbd9f45aded26e7bdbcfb0dd1');
INSERT INTO "audit" VALUES(7,'2027-01-02T12:00:00.186Z','write_box','Write approved and expired','not_executed','test-agent','local','acme-crm','production','box','box_prod','approval_required','Write approved and expired. Changes in production need approval by default.','apr_50465d81d7ff',NULL,NULL,0,NULL,'461c4922daff878255221276b052e44c8e8b9922ab3c1c518d72488906623cca');
INSERT INTO "audit" VALUES(8,'2027-01-02T12:00:00.192Z','approve','Approved: Write approved and expired','success','test','local','acme-crm','production','box',NULL,NULL,NULL,'apr_50465d81d7ff','reviewer','test',0,NULL,'d730441983143fcba9360ba37f4997aa33b839cb629f01c39b222e66fb3706b0');
INSERT INTO "audit" VALUES(9,'2027-01-04T12:00:00.196Z','write_box','Write pending','not_executed','test-agent','local','acme-crm','production','box','box_prod','approval_required','Write pending. Changes in production need approval by default.','apr_596eb7dd66d5',NULL,NULL,0,NULL,'157daf67c4afdbe0a8acf0b3e9572d2ca93b1434c42a0f4c680400f60ddf9484');
INSERT INTO "audit" VALUES(10,'2027-01-04T12:00:00.199Z','write_box','Write approved','not_executed','test-agent','local','acme-crm','production','box','box_prod','approval_required','Write approved. Changes in production need approval by default.','apr_af89573cf021',NULL,NULL,0,NULL,'894b7d32229969bb3a58cd2af4b3db10391d1510460b0a3df1d2d3e7a7926c44');
INSERT INTO "audit" VALUES(11,'2027-01-04T12:00:00.201Z','approve','Approved: Write approved','success','test','local','acme-crm','production','box',NULL,NULL,NULL,'apr_af89573cf021','reviewer','test',0,NULL,'41b29151a2ee1b1dc6cb086cf926e4b5cf87830752f29cea99fc3751618bc844');
INSERT INTO "audit" VALUES(12,'2027-01-04T12:00:00.204Z','write_box','Write used','not_executed','test-agent','local','acme-crm','production','box','box_prod','approval_required','Write used. Changes in production need approval by default.','apr_75ba9db1bdec',NULL,NULL,0,NULL,'f6cc5450412639b8e48d9f50fa609f06ea3afa585c38b3bed507a057bf62c765');
INSERT INTO "audit" VALUES(13,'2027-01-04T12:00:00.206Z','approve','Approved: Write used','success','test','local','acme-crm','production','box',NULL,NULL,NULL,'apr_75ba9db1bdec','reviewer','test',0,NULL,'d4a18e286c01799739641f401c66c01f23489131f99254f557ccb1713000db7a');
INSERT INTO "audit" VALUES(14,'2027-01-04T12:00:00.209Z','write_box','Write used','unknown','test-agent','local','acme-crm','production','box','box_prod','approval_required',NULL,'apr_75ba9db1bdec','reviewer','test',1,NULL,'d8825d81e3b3e23e78d0d61e4eb15510809317b830e57adb897b2f288f4bc301');
INSERT INTO "audit" VALUES(15,'2027-01-04T12:00:00.235Z','write_box','Write used','success','test-agent','local','acme-crm','production','box','box_prod','approval_required',NULL,'apr_75ba9db1bdec','reviewer','test',1,14,'6bd6b5a9cac718d16101be5556506e5dbfa6f73182d05e0689755cb334987e0d');
INSERT INTO "audit" VALUES(16,'2027-01-04T12:00:00.241Z','write_box','Write failed','not_executed','test-agent','local','acme-crm','production','box','box_prod','approval_required','Write failed. Changes in production need approval by default.','apr_61ea8b651825',NULL,NULL,0,NULL,'30549cb032affdc6a8e6eb125a0e1707ca9490df535442eebc496710ad42ed4d');
INSERT INTO "audit" VALUES(17,'2027-01-04T12:00:00.242Z','approve','Approved: Write failed','success','test','local','acme-crm','production','box',NULL,NULL,NULL,'apr_61ea8b651825','reviewer','test',0,NULL,'ff5f8fbcc97562305a6b8e15ebcdbebb15cacfb4a51b799a1f8a4a37bda9743a');
INSERT INTO "audit" VALUES(18,'2027-01-04T12:00:00.245Z','write_box','Write failed','unknown','test-agent','local','acme-crm','production','box','box_prod','approval_required',NULL,'apr_61ea8b651825','reviewer','test',1,NULL,'c50a74a3fcede87dc8a85b5bf57c9bd5f9ac9a9f094394284e1cee803792c0e9');
INSERT INTO "audit" VALUES(19,'2027-01-04T12:00:00.247Z','write_box','Write failed','error','test-agent','local','acme-crm','production','box','box_prod','approval_required','Box refused the request (HTTP 400).','apr_61ea8b651825','reviewer','test',0,18,'da92df9dddbde5a6ecbd79df307eb8836670b333d1da1c6140d25151be51ef65');
INSERT INTO "audit" VALUES(20,'2027-01-04T12:00:00.251Z','write_box','Write denied','not_executed','test-agent','local','acme-crm','production','box','box_prod','approval_required','Write denied. Changes in production need approval by default.','apr_ace2cb74ca2f',NULL,NULL,0,NULL,'61377257e9ad5c16b0d8887985292ad3abd116fb8745173f132ad8713015d193');
INSERT INTO "audit" VALUES(21,'2027-01-04T12:00:00.252Z','deny','Denied: Write denied','success','test','local','acme-crm','production','box',NULL,NULL,'Not now','apr_ace2cb74ca2f',NULL,NULL,0,NULL,'d8522726633b19ca50c41d6c41b0af8553a6625901ff4a905ec104677a2a8bba');
INSERT INTO "audit" VALUES(22,'2027-01-04T12:00:00.256Z','write_box','Write denied and received','not_executed','test-agent','local','acme-crm','production','box','box_prod','approval_required','Write denied and received. Changes in production need approval by default.','apr_72e36d4cb744',NULL,NULL,0,NULL,'d64f6adaa9b0a52c790c07322f18d8aea45905eed927e6b7615e9b08230325a8');
INSERT INTO "audit" VALUES(23,'2027-01-04T12:00:00.257Z','deny','Denied: Write denied and received','success','test','local','acme-crm','production','box',NULL,NULL,NULL,'apr_72e36d4cb744',NULL,NULL,0,NULL,'3b0247c8319643bc606520a271bbdca27d3980821fa9406c0298a7b51dad0a26');
INSERT INTO "audit" VALUES(24,'2027-01-04T12:00:00.260Z','write_box','Write denied and received','not_executed','test-agent','local','acme-crm','production','box','box_prod','approval_required','Request apr_72e36d4cb744 was denied by reviewer.',NULL,NULL,NULL,0,NULL,'178c09abcb00e01c736a2cf89ba797932b897607c6d330e9c515eefd466ae8d0');
INSERT INTO "audit" VALUES(25,'2027-01-04T12:00:00.264Z','write_box','Write revoked','not_executed','test-agent','local','acme-crm','production','box','box_prod','approval_required','Write revoked. Changes in production need approval by default.','apr_dab20a5a2e78',NULL,NULL,0,NULL,'9659a3afff11d659e5b86b280989266e37b166a1a4321bfecb9969c067b61b8a');
INSERT INTO "audit" VALUES(26,'2027-01-04T12:00:00.265Z','approve','Approved: Write revoked','success','test','local','acme-crm','production','box',NULL,NULL,NULL,'apr_dab20a5a2e78','reviewer','test',0,NULL,'32527f31a41391356034d67fe26913aff7b8ca9ed20dce50a73a719c32c7f8e7');
INSERT INTO "audit" VALUES(27,'2027-01-04T12:00:00.266Z','deny','Denied: Write revoked','success','test','local','acme-crm','production','box',NULL,NULL,NULL,'apr_dab20a5a2e78',NULL,NULL,0,NULL,'bacd7b33788de96318b9a0449bbd87c2bf86de05e615cc9522acf67afc9d416a');
INSERT INTO "audit" VALUES(28,'2027-01-04T12:00:00.270Z','write_box','Write revoked and received','not_executed','test-agent','local','acme-crm','production','box','box_prod','approval_required','Write revoked and received. Changes in production need approval by default.','apr_d4fb7282bdd3',NULL,NULL,0,NULL,'a22728aaf55b35f67b9317bfdd4bab7aaddec8442c2c2db870f7baf5c6b9eaba');
INSERT INTO "audit" VALUES(29,'2027-01-04T12:00:00.271Z','approve','Approved: Write revoked and received','success','test','local','acme-crm','production','box',NULL,NULL,NULL,'apr_d4fb7282bdd3','reviewer','test',0,NULL,'26ed72d6541374752311709380a9d6e282435617ed715a4c0eca155e245d0fcc');
INSERT INTO "audit" VALUES(30,'2027-01-04T12:00:00.273Z','deny','Denied: Write revoked and received','success','test','local','acme-crm','production','box',NULL,NULL,NULL,'apr_d4fb7282bdd3',NULL,NULL,0,NULL,'6364d6f89c63fc88ac3795bb935e9be589420ff272a637590c69e8c3693d2354');
INSERT INTO "audit" VALUES(31,'2027-01-04T12:00:00.276Z','write_box','Write revoked and received','not_executed','test-agent','local','acme-crm','production','box','box_prod','approval_required','Request apr_d4fb7282bdd3 was denied by reviewer.',NULL,NULL,NULL,0,NULL,'cea98d65f89a3bc0f9f3feddd8746a0232fecaae9285f0fd94529a6716cf7bc1');
INSERT INTO "audit" VALUES(32,'2027-01-04T12:00:00.280Z','write_box','Write superseded','not_executed','test-agent','local','acme-crm','production','box','box_prod','approval_required','Write superseded. Changes in production need approval by default.','apr_214c204ebbbe',NULL,NULL,0,NULL,'e7a43f7f93d10256bf44af41e86d628daae2309255f7a5af154db78f0bec5bc1');
INSERT INTO "audit" VALUES(33,'2027-01-04T12:00:00.281Z','set_policy_rule','Added rule_f1bc9e6063a9: allow environment=production','success','test','local',NULL,NULL,NULL,NULL,'allow',NULL,NULL,NULL,NULL,1,NULL,'f711dbab73196910c1715fed0c1814aee2939ae789aca933239f6643fee52a57');
INSERT INTO "audit" VALUES(34,'2027-01-04T12:00:00.284Z','write_box','Write superseded','unknown','test-agent','local','acme-crm','production','box','box_prod','allow',NULL,NULL,NULL,NULL,1,NULL,'4516c78e3a3b515cfd902ab0279e9abc8a6efc78a7d271462dbd31de0b79fb00');
INSERT INTO "audit" VALUES(35,'2027-01-04T12:00:00.286Z','write_box','Write superseded','success','test-agent','local','acme-crm','production','box','box_prod','allow',NULL,NULL,NULL,NULL,1,34,'d4d434bd8578338b38ac723c266fda43f230a122cd9a5304b0a931753e0f4dd9');
INSERT INTO "audit" VALUES(36,'2027-01-04T12:00:00.288Z','remove_policy_rule','Removed rule_f1bc9e6063a9: allow environment=production','success','test','local',NULL,NULL,NULL,NULL,'allow',NULL,NULL,NULL,NULL,1,NULL,'0f5a12347bd877a8d6b2625b3c73acd257693ba0956ad8ec11b641a9a512431a');
INSERT INTO "audit" VALUES(37,'2027-01-04T12:00:00.292Z','pay_box','Pay revoked allowance','not_executed','test-agent','local','acme-crm','production','box','box_prod','approval_required','Pay revoked allowance. Changes in production need approval by default.','apr_8383f83e1ed7',NULL,NULL,0,NULL,'06f138b92d8d0fad2e2ff9f1067e8da1f88a04a81175ca247d110054f0aec390');
INSERT INTO "audit" VALUES(38,'2027-01-04T12:00:00.293Z','approve','Approved for 1:00:00: Pay revoked allowance','success','test','local','acme-crm','production','box',NULL,NULL,NULL,'apr_8383f83e1ed7','reviewer','test',0,NULL,'4dbb0ac4920ef918cfecbd205d5640856c58ff2ec0469430f91dbdc216b7daef');
INSERT INTO "audit" VALUES(39,'2027-01-04T12:00:00.296Z','pay_box','Pay first','unknown','test-agent','local','acme-crm','production','box','box_prod','approval_required',NULL,'apr_8383f83e1ed7','reviewer','test',1,NULL,'703540d7dbfecbc003119dffca6dec38b8b2b2cc49eea0277623fe9007635813');
INSERT INTO "audit" VALUES(40,'2027-01-04T12:00:00.297Z','pay_box','Pay first','success','test-agent','local','acme-crm','production','box','box_prod','approval_required',NULL,'apr_8383f83e1ed7','reviewer','test',1,39,'1b393430b2467d5a724bc24eba6399d684050a5d8dbbd2b325ee0a51412185cf');
INSERT INTO "audit" VALUES(41,'2027-01-04T12:00:00.299Z','deny','Denied: Pay revoked allowance','success','test','local','acme-crm','production','box',NULL,NULL,NULL,'apr_8383f83e1ed7',NULL,NULL,0,NULL,'f8a3a2757ffcc3f8233bd1a8f9eade3a7cca7ddb4130a9ac35d9b89da3785e95');
INSERT INTO "audit" VALUES(42,'2027-01-04T12:00:00.303Z','pay_box','Pay allowance','not_executed','test-agent','local','acme-crm','production','box','box_prod','approval_required','Pay allowance. Changes in production need approval by default.','apr_2fab7c4d7ab5',NULL,NULL,0,NULL,'abb0d941caaa494255dab8656a58c0bbbb8fbd040d14a9ef4635324da4b66293');
INSERT INTO "audit" VALUES(43,'2027-01-04T12:00:00.304Z','approve','Approved for 1:00:00: Pay allowance','success','test','local','acme-crm','production','box',NULL,NULL,NULL,'apr_2fab7c4d7ab5','reviewer','test',0,NULL,'7b0123d77523d0d4f320f3d1666ed4c6e78c30f34f0b0aec8db672362e670c47');
INSERT INTO "audit" VALUES(44,'2027-01-04T12:00:00.306Z','pay_box','Pay allowance','unknown','test-agent','local','acme-crm','production','box','box_prod','approval_required',NULL,'apr_2fab7c4d7ab5','reviewer','test',1,NULL,'a79d15095b722b45b40703f1256fc8597a423324e57d49a0125d6f34b2ea80b7');
INSERT INTO "audit" VALUES(45,'2027-01-04T12:00:00.307Z','pay_box','Pay allowance','success','test-agent','local','acme-crm','production','box','box_prod','approval_required',NULL,'apr_2fab7c4d7ab5','reviewer','test',1,44,'6e51c22cf054ae2b8323850d64f733f6099bcd37fa2c7ef3cb69c08cd1d165f2');
INSERT INTO "audit" VALUES(46,'2027-01-04T12:00:00.310Z','write_box','Write lost','unknown','test-agent','local','acme-crm','staging','box','box_stage','allow',NULL,NULL,NULL,NULL,1,NULL,'f0b87b01d0e5bc8afe0a929509306a43c1ae3a94a584fa80e5e7ae2228ae4372');
INSERT INTO "audit" VALUES(47,'2027-01-04T12:00:00.312Z','write_box','Write lost','unknown','test-agent','local','acme-crm','staging','box','box_stage','allow','The connection to Box broke before a whole answer came (ReadError). The change may or may not have been made.',NULL,NULL,NULL,1,46,'d26a3980161536d42c208d6e6759f8fc0fdb9d594cc43bc03f6baa6838a7e87d');
INSERT INTO "audit" VALUES(48,'2027-01-04T12:00:00.314Z','pay_box','Pay lost','unknown','test-agent','local','acme-crm','staging','box','box_stage','allow',NULL,NULL,NULL,NULL,1,NULL,'33b6ffc477ed364aa468907f752389badf0f8880528b2efbfe450fd65bfc69a5');
INSERT INTO "audit" VALUES(49,'2027-01-04T12:00:00.316Z','pay_box','Pay lost','unknown','test-agent','local','acme-crm','staging','box','box_stage','allow','The connection to Box broke before a whole answer came (ReadError). The change may or may not have been made.',NULL,NULL,NULL,1,48,'d422a770a060a77a61900a8f2456aad7df80637d218a53d78b9afcc457df39d4');
INSERT INTO "audit" VALUES(50,'2027-01-04T12:00:00.322Z','create_token','Created ci (agent) for all projects','success','test','local',NULL,NULL,NULL,NULL,'allow',NULL,NULL,NULL,NULL,1,NULL,'b1e170a9da97b582d6db8911c83dd56dd5058ab6360d95d3dab95561fdce77f8');
INSERT INTO "audit" VALUES(51,'2027-01-04T12:00:00.329Z','write_box','Write token revoked','not_executed','test-agent','ci','acme-crm','production','box','box_prod','approval_required','Write token revoked. Changes in production need approval by default.','apr_208dfb563f66',NULL,NULL,0,NULL,'13a008fc09f5d4795a569dd29f29d2f766faba7f0b45477e4bd480246fdf6483');
INSERT INTO "audit" VALUES(52,'2027-01-04T12:00:00.331Z','revoke_token','Revoked ci (agent)','success','test','local',NULL,NULL,NULL,NULL,'allow',NULL,NULL,NULL,NULL,1,NULL,'26547e197d962d0a75a759954a1fa56b1de3baa71448f31ebe099e2fa2d48b9a');
INSERT INTO "audit" VALUES(53,'2027-01-04T12:00:00.335Z','write_project_memory','Wrote the note mem_4e257e0b5bc5','success','test-agent','local','acme-crm',NULL,NULL,NULL,'allow',NULL,NULL,NULL,NULL,0,NULL,'325bbfed69655493217e10840a9454bba4d7d48c9ebcd8a9606f6ba7327157d2');
INSERT INTO "audit" VALUES(54,'2027-01-04T12:00:00.338Z','set_policy_rule','Added rule_e9d8efb62031: block capability=deploy','success','test','local',NULL,NULL,NULL,NULL,'allow',NULL,NULL,NULL,NULL,1,NULL,'dc9233ee224345b9e3a534c503cd378d30f8f8eb25432e766248a97e15a80913');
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
INSERT INTO "environments" VALUES('env_27e3b9579926','2027-01-02T12:00:00.158056Z','proj_f6dac6cea0ac','staging','staging');
INSERT INTO "environments" VALUES('env_fe77b8b68ac3','2027-01-02T12:00:00.158824Z','proj_f6dac6cea0ac','production','production');
CREATE TABLE imports (
	id TEXT NOT NULL,
	created_at TEXT NOT NULL,
	PRIMARY KEY (id)
);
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
INSERT INTO "mappings" VALUES('map_34ae8505c67e','2027-01-02T12:00:00.168850Z','env_27e3b9579926','box','person',NULL,NULL,'{"id": "box_stage"}',1);
INSERT INTO "mappings" VALUES('map_fd2fe42d9f71','2027-01-02T12:00:00.170869Z','env_fe77b8b68ac3','box','person',NULL,NULL,'{"id": "box_prod"}',1);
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
INSERT INTO "notes" VALUES('mem_4e257e0b5bc5','2027-01-04T12:00:00.334662Z','proj_f6dac6cea0ac','Größe 数据 🙂','agent (test-agent)',NULL,'["db"]');
CREATE TABLE projects (
	id TEXT NOT NULL,
	created_at TEXT NOT NULL,
	slug TEXT NOT NULL,
	name TEXT NOT NULL,
	description TEXT,
	PRIMARY KEY (id),
	UNIQUE (slug)
);
INSERT INTO "projects" VALUES('proj_f6dac6cea0ac','2027-01-02T12:00:00.155580Z','acme-crm','Acme CRM',NULL);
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
INSERT INTO "rules" VALUES('rule_e9d8efb62031','2027-01-04T12:00:00.338450Z','block','person',NULL,NULL,'{"capability": "deploy"}',100);
CREATE TABLE selections (
	id TEXT NOT NULL,
	created_at TEXT NOT NULL,
	project_id TEXT NOT NULL,
	requester TEXT NOT NULL,
	PRIMARY KEY (id),
	FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
INSERT INTO "selections" VALUES('sel_c5be140897ad','2027-01-04T12:00:00.337284Z','proj_f6dac6cea0ac','local');
CREATE TABLE state (
	version INTEGER NOT NULL,
	revision TEXT NOT NULL,
	digest_key TEXT NOT NULL,
	audit_hash TEXT NOT NULL,
	audit_seq BIGINT NOT NULL
);
INSERT INTO "state" VALUES(1,'f8ab0386eef0933d','8765483310ad6751c91b7370add7a6fd6310594c02b65006cbc2234b493f55e8','dc9233ee224345b9e3a534c503cd378d30f8f8eb25432e766248a97e15a80913',54);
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
INSERT INTO "tokens" VALUES('tok_887c0d77c6d0','2027-01-04T12:00:00.322039Z','ci','agent','6a5e52bc451e259585855ed2f790c68e023c06d9fd267201390789d210f4e41c','2027-01-04T12:00:00.330Z',NULL);
CREATE TABLE unsettled (
	id TEXT NOT NULL,
	created_at TEXT NOT NULL,
	digest TEXT NOT NULL,
	PRIMARY KEY (id),
	UNIQUE (digest)
);
INSERT INTO "unsettled" VALUES('offlocal-435decdbeef722e5841c35a07be3ea5f','2027-01-04T12:00:00.310787Z','4f4fe5ea3231bdc2b0cd8526302fcdf7e1764f990c54f13fcc23c0860313b8d5');
INSERT INTO "unsettled" VALUES('offlocal-61c700dc49ab6601f0b34f15fd027d9e','2027-01-04T12:00:00.314651Z','f498427c69cf92e44949e562e74714bcf67f7742566d5f687f992c55018d5234');
CREATE INDEX approvals_by_status ON approvals (status, expires_at);
CREATE INDEX approvals_by_digest ON approvals (digest);
CREATE INDEX audit_by_provider ON audit (project, provider, seq);
CREATE INDEX audit_outcomes ON audit (follows) WHERE follows IS NOT NULL;
CREATE INDEX audit_by_environment ON audit (project, environment, seq);
CREATE INDEX audit_by_project ON audit (project, seq);
CREATE INDEX audit_changes ON audit (project, seq) WHERE change = 1;
CREATE INDEX notes_by_project ON notes (project_id, created_at);
COMMIT;
PRAGMA journal_mode = WAL;
