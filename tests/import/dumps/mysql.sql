-- MySQL dump 10.13
/*!40101 SET NAMES utf8mb4 */;
DROP TABLE IF EXISTS `article`;
CREATE TABLE `article` (
  `id` int unsigned NOT NULL AUTO_INCREMENT,
  `author_id` int DEFAULT NULL COMMENT 'it\'s who; wrote',
  `price` decimal(6,2) DEFAULT NULL,
  `doubled` decimal(8,2) GENERATED ALWAYS AS ((`price` * 2)) VIRTUAL,
  `key` enum('a','b') CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT 'a',
  PRIMARY KEY (`id`),
  KEY `by_author` (`author_id`) USING BTREE,
  CONSTRAINT `by_author` FOREIGN KEY (`author_id`) REFERENCES `author` (`id`) ON UPDATE CASCADE
) ENGINE=InnoDB AUTO_INCREMENT=9 DEFAULT CHARSET=utf8mb4;
LOCK TABLES `article` WRITE;
/*!40000 ALTER TABLE `article` DISABLE KEYS */;
INSERT INTO `article` (`id`, `author_id`, `price`, `key`) VALUES (7,1,1.50,'a'),(8,1,NULL,DEFAULT);
UNLOCK TABLES;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 DEFINER=`root`@`localhost`*/ /*!50003 TRIGGER `t` AFTER INSERT ON `article` FOR EACH ROW BEGIN
  INSERT INTO log VALUES (1);
END */;;
DELIMITER ;
CREATE TABLE `author` (`id` int NOT NULL, `name` varchar(40), `born` date, PRIMARY KEY (`id`), UNIQUE KEY `n` (`name`(3)));
INSERT INTO `author` VALUES (1,'O\'Brien; \\ é','1911-10-05'),(2,'two\nlines','0000-00-00');
/*!50001 CREATE VIEW `written` AS SELECT 1 AS `author_id`, 1 AS `n`*/;
/*!50001 DROP VIEW IF EXISTS `written`*/;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013 DEFINER=`root`@`localhost` SQL SECURITY DEFINER */
/*!50001 VIEW `written` AS select `article`.`author_id` AS `author_id`,count(0) AS `n` from `article` group by `article`.`author_id` */;
