USE [press]
GO
/****** Object:  Table [dbo].[article] ******/
SET ANSI_NULLS ON
GO
IF OBJECT_ID('dbo.article') IS NOT NULL DROP TABLE [dbo].[article]
GO
CREATE TABLE [dbo].[article](
	[id] [int] IDENTITY(1,1) NOT NULL,
	[author_id] [int] NULL,
	[price] [decimal](6, 2) NULL,
	[doubled]  AS ([price]*(2)) PERSISTED,
 CONSTRAINT [PK_article] PRIMARY KEY CLUSTERED
(
	[id] ASC
)WITH (PAD_INDEX = OFF, IGNORE_DUP_KEY = OFF) ON [PRIMARY]
) ON [PRIMARY]
GO
CREATE TABLE [dbo].[author]([id] [int] NOT NULL PRIMARY KEY NONCLUSTERED, [name] [nvarchar](max) NULL, [born] [date] NULL)
GO
CREATE VIEW [dbo].[written] AS
SELECT author_id, COUNT_BIG(*) AS n FROM dbo.article WITH (NOLOCK) GROUP BY author_id
GO
SET IDENTITY_INSERT [dbo].[article] ON
INSERT [dbo].[article] ([id], [author_id], [price]) VALUES (7, 1, CAST(1.50 AS Decimal(6, 2)))
INSERT [dbo].[article] ([id], [author_id], [price]) VALUES (8, 1, NULL)
SET IDENTITY_INSERT [dbo].[article] OFF
GO
INSERT [dbo].[author] ([id], [name], [born]) VALUES (1, N'O''Brien; \ é', CAST(N'1911-10-05' AS Date))
INSERT [dbo].[author] ([id], [name], [born]) VALUES (2, N'two' + CHAR(10) + N'lines', NULL)
GO
ALTER TABLE [dbo].[article] ADD  CONSTRAINT [DF_price]  DEFAULT ((0)) FOR [price]
GO
ALTER TABLE [dbo].[article]  WITH CHECK ADD  CONSTRAINT [FK_author] FOREIGN KEY([author_id])
REFERENCES [dbo].[author] ([id])
GO
ALTER TABLE [dbo].[article] CHECK CONSTRAINT [FK_author]
GO
CREATE PROCEDURE [dbo].[wipe] AS
DELETE FROM article;
INSERT INTO article (author_id) VALUES (1);
GO
